package validator

import (
	"sync"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/layout"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/validator/internal/arrange"
	"github.com/clvalidate/clvalidate/validator/internal/check"
)

// Link joins programs that were compiled apart, as clLinkProgram does, and uses them up. Each must have
// been parsed with the one before as parser.Options.Previous. The result is nil if there are diagnostics.
func Link(programs ...*Program) (*Program, []diag.Diagnostic) {
	log := source.NewLog()
	var parts []*ast.Program
	for _, program := range programs {
		checked := unit.Open(program)
		if checked == nil || parts != nil && checked.Files != log.Files {
			parts = nil
			break
		}
		parts, log.Files = append(parts, checked.Program), checked.Files
	}
	if parts == nil {
		log.Errorf(source.Pos{}, "undefined", "linking needs valid programs, each parsed with the one before as Previous")
	} else if linked := check.Link(parts, log); !log.Invalid() {
		return seal(linked, log.Files, unit.Open(programs[0]).Severities), nil
	}
	var diagnostics []diag.Diagnostic
	for _, entry := range log.Entries() {
		diagnostics = append(diagnostics, entry.Diagnostic)
	}
	return nil, diagnostics
}

func seal(typed *ast.Program, files *source.Set, severities ir.Severities) *Program {
	structs := sync.OnceValue(func() []*layout.Struct { return arrange.Structs(typed) })
	return (*Program)(unit.Seal(&unit.Checked{Program: typed, Files: files, Layout: structs, Severities: severities}))
}
