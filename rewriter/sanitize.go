package rewriter

import (
	"slices"
	"strconv"
	"sync"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/abi"
	"github.com/clvalidate/clvalidate/internal/ir/marker"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/rewriter/internal/lower"
	"github.com/clvalidate/clvalidate/rewriter/internal/sanitized"
	"github.com/clvalidate/clvalidate/validator"
)

// Sanitized is a program with poisoning, shadow propagation and checks. It is opaque, and safe for concurrent use.
type Sanitized unit.Sealed[unit.Sanitized]

// Sanitize prepares a program for package msanrt to run. Each kernel is instrumented when it is
// first launched, and one that cannot be run fails only its own launches. The result is nil,
// and the diagnostics say why, if no kernel can be run.
func Sanitize(program *validator.Program) (*Sanitized, []diag.Diagnostic) {
	checked := unit.Open(program)
	if checked == nil { // the validator's diagnostics say why
		return nil, nil
	}
	kernels := checked.Program.Kernels()
	// Poison outlives a launch, so a kernel must look for it even if only another sets it.
	poisons := lower.Poisons(kernels)
	type request struct {
		kernel *ast.Symbol
		ir.Instrumentation
	}
	var lowerings sync.Map
	once := func(r request, lower func() (*unit.Lowered, unit.Refusal)) (*unit.Lowered, unit.Refusal) {
		kept, _ := lowerings.LoadOrStore(r, sync.OnceValues(lower))
		return kept.(func() (*unit.Lowered, unit.Refusal))()
	}
	result := &unit.Sanitized{Checked: checked, Markers: sync.OnceValue(func() *marker.Table { return marker.Of(checked.Program, checked.Files) })}
	result.Kernel = func(k *ast.Symbol, with ir.Instrumentation) (*unit.Lowered, unit.Refusal) {
		return once(request{k, with}, func() (*unit.Lowered, unit.Refusal) {
			return lowerForSanitizer(result, []*ast.Symbol{k}, with, poisons)
		})
	}
	isRefused := func(k *ast.Symbol) bool {
		_, refusal := result.Kernel(k, ir.Usual)
		return refusal != nil
	}
	result.Whole = func(with ir.Instrumentation) (*unit.Lowered, unit.Refusal) {
		return once(request{nil, with}, func() (*unit.Lowered, unit.Refusal) {
			lowered, refusal := lowerForSanitizer(result, kernels, with, poisons)
			if refusal == nil {
				return lowered, nil
			}
			if accepted := slices.DeleteFunc(slices.Clone(kernels), isRefused); len(accepted) > 0 {
				return lowerForSanitizer(result, accepted, with, poisons)
			}
			return nil, refusal
		})
	}
	if len(kernels) > 0 && !slices.ContainsFunc(kernels, func(k *ast.Symbol) bool { return !isRefused(k) }) {
		_, refusal := result.Whole(ir.Usual)
		return nil, refusal
	}
	return (*Sanitized)(unit.Seal(result)), nil
}

// Source prints the program as self-contained OpenCL C, without the kernels that cannot be run.
// If the others together are past the sanitizer's limits, the text is an #error that says so.
func (s *Sanitized) Source() string {
	program := unit.Open(s)
	if program == nil {
		return ""
	}
	lowered, refusal := program.Whole(ir.Instrumentation{})
	if refusal != nil {
		return "#error " + strconv.Quote(refusal[0].Message) + "\n"
	}
	return lowered.Source()
}

func lowerForSanitizer(of *unit.Sanitized, kernels []*ast.Symbol, with ir.Instrumentation, poisons bool) (*unit.Lowered, unit.Refusal) {
	checked, to := of.Checked, sanitizing
	to.Instrumentation = with
	if with.Marks != 0 {
		to.Markers = of.Markers()
	}
	program, refusal := lowerChecked(checked, kernels, to)
	if program == nil {
		return nil, refusal
	}
	program.Poisons = poisons
	program = &start(program).run(sanitizingPasses).Program
	if most := 1 << ir.ObjectBits; len(program.Objects) > most || len(program.Origins) > most {
		log := &source.Log{Files: checked.Files}
		log.Errorf(kernels[0].Pos, "limit", "the kernels reach more than %d variables, which is more than the sanitizer can tell apart", most-1)
		return nil, diagnosticsOf(log)
	}
	instrument := func(mayBeUnset func(*ast.Symbol) bool) *compilation {
		return (&compilation{Sanitized: ir.Sanitized{Program: *program}, mayBeUnset: mayBeUnset}).run(instrumentingPasses)
	}
	all := func(mayBeUnset bool) *compilation {
		return instrument(func(p *ast.Symbol) bool { return mayBeUnset && (p.Type.Kind != types.Image || with.ShadowImages) })
	}
	general := sync.OnceValue(func() *ir.Sanitized { return &all(true).Sanitized })
	return &unit.Lowered{
		Program:    program,
		Instrument: func(isUnset func(*ast.Symbol) bool) *ir.Sanitized { return &instrument(isUnset).Sanitized },
		General:    general,
		Layout:     sync.OnceValue(func() *abi.Layout { return abi.LayoutOf(general()) }),
		Source: sync.OnceValue(func() string {
			return sanitized.Source(&all(true).run(printingPasses).Sanitized, all(false).Shadow, checked.Files)
		}),
	}, nil
}
