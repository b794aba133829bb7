package rewriter

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/parser"
	"github.com/clvalidate/clvalidate/validator"
)

var update = flag.Bool("update", false, "rewrite the golden files of the passes")

var pipelines = []struct {
	form
	passes []pass
}{
	{hardening, hardeningPasses},
	{sanitizing, slices.Concat(sanitizingPasses, instrumentingPasses, printingPasses)},
}

func TestEachPassComesAfterTheOneThatItNames(t *testing.T) {
	for _, pipeline := range pipelines {
		done := map[string]bool{"": true}
		for _, p := range pipeline.passes {
			assert.True(t, done[p.after], "%s must come after %s", p.name, p.after)
			done[p.name] = true
		}
	}
}

// Each pass has testdata/passes/NAME.cl, and in NAME.ir that program before and after it.
func TestPassesAgainstGoldenFiles(t *testing.T) {
	for _, pipeline := range pipelines {
		for i, p := range pipeline.passes {
			t.Run(p.name, func(t *testing.T) {
				path := filepath.Join("testdata", "passes", p.name)
				text, err := os.ReadFile(path + ".cl")
				require.NoError(t, err)
				tree, err := parser.Parse("k.cl", text, parser.Options{Std: "CL2.0"})
				require.NoError(t, err)
				program, diagnostics := validator.Check(tree, validator.Options{Lenient: true})
				require.NotNil(t, program, "%v", diagnostics)
				checked := unit.Open(program)
				to := pipeline.form
				to.Warnings = map[string]ir.Warning{"follow-nans": ir.NaN, "expand-overflows": ir.SignedOverflow, "expand-int-overflows": ir.SignedOverflow}[p.name]
				to.ShadowImages = true
				lowered, _ := lowerChecked(checked, checked.Program.Kernels(), to)

				c := start(lowered)
				c.mayBeUnset = func(param *ast.Symbol) bool { return param.Type.Kind == types.Image }
				before := ir.Text(&c.run(pipeline.passes[:i]).Program, checked.Files)
				after := ir.Text(&c.run(pipeline.passes[i:i+1]).Program, checked.Files)
				require.NotEqual(t, before, after, "the pass leaves its example alone")

				got := "-- before --\n" + before + "-- after --\n" + after
				if *update {
					require.NoError(t, os.WriteFile(path+".ir", []byte(got), 0o644))
				}
				want, err := os.ReadFile(path + ".ir")
				require.NoError(t, err)
				assert.Equal(t, string(want), got)
			})
		}
	}
}
