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

func layoutOf(t *testing.T, text string) []validator.Struct {
	t.Helper()
	tree, err := parser.Parse("k.cl", []byte(text), parser.Options{Std: "CL2.0"})
	require.NoError(t, err)
	program, diagnostics := validator.Check(tree, validator.Options{})
	require.NotNil(t, program, "%v", diagnostics)
	return program.Layout()
}

func TestLayout(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"subscripted arrays stay outside", `kernel void k(global int *o) { int a[4] = {0}; *o = a[*o]; }`, ""},
		{"widening cast", `kernel void k(global uint4 *o) { local char c; local uint a[5]; *o = *(local uint4 *)a; }`,
			"local[k] 48/16 c@0 a@16"},
		{"through a call and memory", `int4 f(private int **p) { return *(private int4 *)*p; }
			kernel void k(global int4 *o) { char c; private char *q = &c; int a[4]; private int *p = a; *o = f(&p); }`,
			"private[k] 48/16 c@0 a@16 p@32"},
		{"no less than the widest access", `kernel void k(local long16 *p) { local char c; *p = 0; }`, "local[k] 128/128 c@0"},
		{"an address is no access", `kernel void k(local long16 *p) { local char c; p = &p[1]; }`, "local[k] 1/1 c@0"},
		{"generic access", `void f(int4 *p) { *p = 0; } kernel void k(global int4 *p) { local int a; f(p); }`, "local[k] 16/16 a@0"},
		{"vector loads", `kernel void k(global float4 *o) { local float a[5]; *o = vload4(0, a); }
			kernel void h(global float4 *o) { local char c; local short a[4]; *o = vloada_half4(0, (local half *)a); }`,
			"local[k] 20/4 a@0; local[h] 16/8 c@0 a@8"},
		{"shared and own structs", `void set(int *p) { *p = 1; } int f(void) { int x; set(&x); return x; } void unused(void) { int u; set(&u); }
			kernel void a(void) { f(); } kernel void b(void) { int y; set(&y); } kernel void c(int z) { f(); set(&z); }`,
			"private[a c] 8/4 x@0 z@4; private[b] 4/4 y@0"},
		{"statics in use", `constant int unused = 1, a = 2; constant int *constant p = &a; int g; constant sampler_t s = 0;
			kernel void k(global char *o) { char t[] = "copied"; printf("%s", "printed"); g = *p; *o = "ab"[g]; }`,
			`constant[] 24/8 a@0 p@8 "ab"@16; global[] 4/4 g@0`},
		{"empty members", `kernel void k(void) { local char a[0], b[0]; }`, "local[k] 2/1 a@0 b@1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, s := range layoutOf(t, c.source) {
				text := fmt.Sprintf("%s%v %d/%d", s.Space, s.Kernels, s.Size, s.Align)
				for _, m := range s.Members {
					text += fmt.Sprintf(" %s@%d", m.Name, m.Offset)
				}
				got = append(got, text)
			}
			assert.Equal(t, c.want, strings.Join(got, "; "))
		})
	}
}

func TestLayoutNamesTheAccess(t *testing.T) {
	s := layoutOf(t, "kernel void k(void) { local char c; local uint a[5];\nlocal uint4 *p = (local uint4 *)a;\n*p = 0; }")[0]
	assert.Equal(t, []any{"uint4", 3, int64(12)}, []any{s.AlignedBy.Type, s.AlignedBy.Line, s.TailPadding})
	a := s.Members[1]
	assert.Equal(t, []any{"uint[5]", "k", int64(15), 2}, []any{a.Type, a.Function, a.Padding, a.AlignedBy.Line})
}
