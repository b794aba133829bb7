package validator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/parser"
	"github.com/clvalidate/clvalidate/validator"
)

// numbered repeats a format, in which %[1]d counts from 0 and %[2]d from 1.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		program      func(n int) string
		within, past int
	}{
		"parentheses": {func(n int) string { return inKernel("n = " + repeat("(", n) + "n" + repeat(")", n) + ";") }, 400, 600},
		"blocks":      {func(n int) string { return inKernel(repeat("{", n) + repeat("}", n)) }, 400, 600},
		"operators":   {func(n int) string { return inKernel("n = n" + repeat(" + n", n) + ";") }, 2000, 2100},
		"branches":    {func(n int) string { return inKernel(repeat("if (n) n++; else ", n) + ";") }, 2000, 2100},
		"chains in chains": {func(n int) string {
			return inKernel("n = " + repeat("(", n) + "n" + repeat(repeat(" + n", 2000)+")", n) + ";")
		}, 2, 3},
		"pointers": {func(n int) string { return inKernel("int " + repeat("*", n) + "p;") }, 250, 300},
		"structs": {func(n int) string {
			return "struct s0 { int a; };" + numbered("struct s%[2]d { struct s%[1]d a; };", n)
		}, 250, 300},
		"type size": {func(n int) string { return fmt.Sprintf("struct s { char a[%d], b[%[1]d]; };", n) }, 1 << 29, 1<<29 + 1},
		"values":    {func(n int) string { return fmt.Sprintf("constant char a[] = { [0 ... %d] = 1 };", n) }, 1 << 20, 1 << 29},
		"calls":     {func(n int) string { return "void f0(void) {}" + numbered("void f%[2]d(void) { f%[1]d(); }", n) }, 1000, 1100},
	} {
		t.Run(name, func(t *testing.T) {
			_, diagnostics := diagnose(t, c.program(c.within), parser.Options{}, validator.Options{})
			assert.Empty(t, diagnostics)
			assert.Equal(t, "limit", only(t, c.program(c.past)).Rule)
		})
	}
}

// Each pair of sizes should differ tenfold in time and memory.
func BenchmarkCheck(b *testing.B) {
	for _, shape := range []struct {
		name    string
		program func(n int) string
	}{
		{"functions", func(n int) string { return numbered("int f%d(int a) { return a * %d; }\n", n) }},
		{"statements", func(n int) string { return inKernel(numbered("in[%d] = in[n + %d] * 3;\n", n)) }},
		{"variables", func(n int) string {
			return inKernel("int v0 = n;" + numbered("int v%[2]d = v%[1]d + 1; if (v%[1]d) in[v%[1]d] = 1;\n", n))
		}},
	} {
		for _, size := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				text := shape.program(size)
				b.ReportAllocs()
				for b.Loop() {
					program, _ := diagnose(b, text, parser.Options{}, validator.Options{})
					require.NotNil(b, program)
				}
			})
		}
	}
}
