// Package msan adds shadow to a program: beside each value, which of its bits are uninitialized, and where they came from.
//
// A shadow has the unsigned type of its value's size, and a set bit means
// uninitialized. An origin is a uint for each component, and means something only where
// that component's shadow is not 0. Values that are always clean get no shadow, and those
// with one possible origin get it as a constant.
package msan

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
)

// pass leaves the program that it reads as it was.
type pass struct {
	poisons bool
	taint   *taint
	sites   []*ir.Site
	funcs   map[*ir.Func]*ir.Func
	shadows map[*ir.Var]shadowVars
	ir.Builder
}

// shadowVars has nil for what a variable does not need.
type shadowVars struct{ bits, origin *ir.Var }

// tracked is a value with its shadow. Its origin is nil if it is clean.
type tracked struct{ value, shadow, origin *ir.Expr }

func clean(value *ir.Expr) tracked {
	return tracked{value: value, shadow: ir.Zero(ir.BitsType(value.Type))}
}

func (t tracked) isClean() bool { return t.shadow.Is(0) }

// Instrument returns the sanitized form of an annotated program.
// mayBeUnset says which parameters, buffers or images, may hold uninitialized bytes.
func Instrument(program *ir.Program, mayBeUnset func(*ast.Symbol) bool) *ir.Sanitized {
	isEntry := map[*ir.Func]bool{}
	for _, k := range program.Kernels {
		isEntry[k.Entry] = true
	}
	p := &pass{
		poisons: program.Poisons, taint: findTaint(program, mayBeUnset), sites: slices.Clone(program.Sites),
		funcs: map[*ir.Func]*ir.Func{}, shadows: map[*ir.Var]shadowVars{},
	}
	result := &ir.Sanitized{Program: *program, Shadow: make([]ir.Shadowing, len(program.Objects))}
	result.Funcs, result.Kernels = nil, nil
	for _, f := range program.Funcs {
		p.funcs[f] = p.function(f, isEntry[f])
		result.Funcs = append(result.Funcs, p.funcs[f])
	}
	for _, k := range program.Kernels {
		result.Kernels = append(result.Kernels, &ir.Kernel{Symbol: k.Symbol, Params: k.Params, Structs: k.Structs, Entry: p.funcs[k.Entry]})
	}
	for _, o := range program.Objects[1:] {
		result.Shadow[o.ID] = p.taint.shadowing(o)
	}
	result.Sites = p.sites
	return result
}

func (p *pass) function(f *ir.Func, isEntry bool) *ir.Func {
	params, body := p.withShadows(f.Params), []*ir.Stmt(nil)
	if isEntry { // the host passes no shadow, but the kernel may assign to a parameter
		for _, param := range f.Params {
			for _, shadow := range p.withShadows([]*ir.Var{param})[1:] {
				body = append(body, ir.Set(shadow, ir.Zero(shadow.Type)))
			}
		}
		params = f.Params
	}
	return &ir.Func{
		Name: f.Name, HasLabels: f.HasLabels, Params: params, Results: p.withShadows(f.Results),
		Body: dropUnread(append(body, p.list(f.Body)...), map[*ir.Var]bool{}),
	}
}

func originType(t *types.Type) *types.Type { return types.VectorOf(types.UInt, t.Lanes()) }

func (p *pass) shadowsOf(v *ir.Var) shadowVars {
	vars, made := p.shadows[v]
	if origin := p.taint.variables.Get(v); !made && origin != none {
		name := func(suffix string) string {
			if v.Name == "" {
				return suffix[1:]
			}
			return v.Name + suffix
		}
		vars.bits = &ir.Var{Name: name("_shadow"), Type: ir.BitsType(v.Type), Once: v.Once}
		if origin == several {
			vars.origin = &ir.Var{Name: name("_origin"), Type: originType(v.Type), Once: v.Once}
		}
		p.shadows[v] = vars
	}
	return vars
}

// withShadows lists each variable, followed by the shadow variables that it has.
func (p *pass) withShadows(vars []*ir.Var) (all []*ir.Var) {
	for _, v := range vars {
		shadows := p.shadowsOf(v)
		all = append(all, v, shadows.bits, shadows.origin)
	}
	return slices.DeleteFunc(all, func(v *ir.Var) bool { return v == nil })
}

// valuesFor lists what goes into the variables that withShadows gives for v.
func (p *pass) valuesFor(v *ir.Var, t tracked) []*ir.Expr {
	values := []*ir.Expr{t.value, t.shadow, t.origin}
	if t.origin == nil {
		values[2] = ir.Zero(originType(v.Type))
	}
	return values[:len(p.withShadows([]*ir.Var{v}))]
}

func (p *pass) read(v *ir.Var) tracked {
	switch shadows := p.shadowsOf(v); {
	case shadows.bits == nil:
		return clean(v.Value())
	case shadows.origin == nil:
		return tracked{v.Value(), shadows.bits.Value(), ir.Constant(originType(v.Type), uint64(p.taint.variables.Get(v)))}
	default:
		return tracked{v.Value(), shadows.bits.Value(), shadows.origin.Value()}
	}
}

func (p *pass) list(statements []*ir.Stmt) []*ir.Stmt {
	outer := p.Builder
	p.Out = nil
	for _, s := range statements {
		p.Pos = s.Pos
		p.instrument(s)
	}
	result := p.Out
	p.Builder = outer
	return result
}
