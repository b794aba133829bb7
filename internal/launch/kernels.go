package launch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/suggest"
	"github.com/clvalidate/clvalidate/rewriter"
)

// Tree returns the checked program behind a sanitized one, for its signatures.
func Tree(program *rewriter.Sanitized) *ast.Program { return unit.Open(program).Checked.Program }

// Refusals says why the first launched kernel that cannot be sanitized is refused. A plan is run only if there is none.
func (p *Plan) Refusals(program *rewriter.Sanitized) []diag.Diagnostic {
	for _, step := range p.Steps {
		if kernel, err := findKernel(Tree(program), step.Kernel); err == nil { // Run reports the error
			if _, refusal := unit.Open(program).Kernel(kernel, ir.Usual); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// findKernel returns the named kernel. The name may be empty if there is only one.
func findKernel(program *ast.Program, name string) (*ast.Symbol, error) {
	kernels := program.Kernels()
	names := namesOf(kernels)
	switch index := slices.Index(names, name); {
	case index >= 0:
		return kernels[index], nil
	case len(kernels) == 0:
		return nil, errors.New("the program has no kernel")
	case name == "" && len(kernels) == 1:
		return kernels[0], nil
	case name == "":
		return nil, fmt.Errorf("the program has %d kernels, so choose one with --kernel: %s", len(names), strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("the program has no kernel %s%s", quote(name), choices(name, names))
}

func namesOf(symbols []*ast.Symbol) (names []string) {
	for _, symbol := range symbols {
		names = append(names, symbol.Name)
	}
	return names
}

// choices ends a message about an unknown name.
func choices(name string, names []string) string {
	if nearest := suggest.Nearest(name, slices.Values(names)); nearest != "" {
		return fmt.Sprintf("; did you mean '%s'?", nearest)
	}
	if len(names) == 0 {
		return "; there are none"
	}
	return "; the choices are " + strings.Join(names, ", ")
}

// quote shows the user's text in a message.
func quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	return strconv.Quote(text)
}
