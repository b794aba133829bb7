package rewriter

import (
	"fmt"
	"testing"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/rewriter/internal/analysis"
	"github.com/clvalidate/clvalidate/rewriter/internal/expand"
	"github.com/clvalidate/clvalidate/rewriter/internal/harden"
	"github.com/clvalidate/clvalidate/rewriter/internal/msan"
	"github.com/clvalidate/clvalidate/rewriter/internal/nans"
	"github.com/clvalidate/clvalidate/rewriter/internal/sanitized"
	"github.com/clvalidate/clvalidate/rewriter/internal/workaround"
)

// A pass changes a program in place. It must come after the one that it names, for the reason beside it.
type pass struct {
	name, after string
	run         func(*compilation)
}

// compilation is a program on its way through the passes, with what they leave for each other.
type compilation struct {
	ir.Sanitized
	facts analysis.Facts
	// isLocalZeroed is for hardening, and mayBeUnset for the msan pass.
	isLocalZeroed bool
	mayBeUnset    func(*ast.Symbol) bool
}

func simple(run func(*ir.Program)) func(*compilation) {
	return func(c *compilation) { run(&c.Program) }
}

// The passes, in order. Each list starts from a lowered program or from the list before it.
var (
	hardeningPasses = []pass{
		{name: "expand-partial", run: simple(expand.ForHardening)},
		{name: "drop-findings", run: simple(harden.DropFindings)},
		// A wait has become a barrier.
		{name: "mark-uniform", after: "drop-findings", run: simple(analysis.MarkUniform)},
		// What the whole group decides alike need not be hidden.
		{name: "hide-decisions", after: "mark-uniform", run: simple(workaround.HideDecisions)},
		// Nothing may be concluded from a hidden decision.
		{name: "prove-accesses", after: "hide-decisions", run: func(c *compilation) {
			c.facts = analysis.Annotate(&c.Program, analysis.Options{RealAddresses: true})
		}},
		// It bounds only what is left unproved.
		{name: "start-kernels", after: "prove-accesses", run: func(c *compilation) { harden.StartKernels(&c.Program, c.facts.Finite, c.isLocalZeroed) }},
		// It needs to know which loops end, in each version of a kernel.
		{name: "prevent-endless-loops", after: "start-kernels", run: func(c *compilation) { harden.PreventEndlessLoops(&c.Program, c.facts.Finite) }},
		// The copy of a loop must end too.
		{name: "hoist-checks", after: "prevent-endless-loops", run: simple(harden.HoistChecks)},
		// It must see every branch.
		{name: "work-around-hardened", after: "hoist-checks", run: func(c *compilation) { workaround.Apply(&c.Program, harden.Form) }},
	}

	// These run once for a kernel.
	sanitizingPasses = []pass{
		// It follows a collective as one call.
		{name: "follow-nans", run: simple(nans.Follow)},
		{name: "expand", after: "follow-nans", run: simple(expand.ForSanitizer)},
		// Expansion declares variables, most of which nothing reads.
		{name: "annotate", after: "expand", run: func(c *compilation) { analysis.Annotate(&c.Program, analysis.Options{}) }},
		// Ranges have removed the tests that cannot fail.
		{name: "expand-overflows", after: "annotate", run: func(c *compilation) { expand.Overflows(&c.Program, false) }},
	}

	// These run for each kind of launch. The first works on a copy, and leaves the annotated program as it was.
	instrumentingPasses = []pass{
		// It needs to know which object each access reaches.
		{name: "msan", after: "annotate", run: func(c *compilation) { c.Sanitized = *msan.Instrument(&c.Program, c.mayBeUnset) }},
	}

	// These run only for a device.
	printingPasses = []pass{
		{name: "expand-int-overflows", after: "msan", run: func(c *compilation) { expand.Overflows(&c.Program, true) }},
		{name: "read-shadow-images", after: "msan", run: simple(sanitized.ReadShadowImages)},
		{name: "mark-uniform-shadow", after: "read-shadow-images", run: simple(analysis.MarkUniform)},
		// Work-items learn of a halt at different times, so its tests are not uniform.
		{name: "stop-loops", after: "mark-uniform-shadow", run: simple(sanitized.StopLoops)},
		// It must see every branch.
		{name: "work-around-sanitized", after: "stop-loops", run: func(c *compilation) { workaround.Apply(&c.Program, sanitized.Form) }},
	}
)

func start(lowered *ir.Program) *compilation {
	c := &compilation{Sanitized: ir.Sanitized{Program: *lowered}}
	c.verify("lower")
	return c
}

func (c *compilation) run(passes []pass) *compilation {
	for _, p := range passes {
		p.run(c)
		c.verify(p.name)
	}
	return c
}

// verify checks the IR in every test of every package, and nowhere else.
func (c *compilation) verify(after string) {
	if !testing.Testing() {
		return
	}
	if err := ir.Verify(&c.Program, c.Shadow != nil); err != nil {
		panic(fmt.Sprintf("the IR is broken after the pass %s: %v", after, err))
	}
}
