package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt"
)

// Variables names the global variables of a program, as --variable takes them. A name that an earlier
// variable or any kernel's parameter has too is followed by a dash and a number, as in count-2.
func Variables(program *ast.Program) (names []string, variables []*ast.Symbol) {
	uses := map[string]int{}
	for _, kernel := range program.Kernels() {
		for _, param := range kernel.Params {
			uses[param.Name] = 1
		}
	}
	for _, v := range program.Statics {
		if v.Name == "" || !v.Defined || v.Type.Space != types.Global {
			continue
		}
		name := v.Name
		if uses[v.Name]++; uses[v.Name] > 1 {
			name = fmt.Sprintf("%s-%d", name, uses[v.Name])
		}
		names, variables = append(names, name), append(variables, v)
	}
	return names, variables
}

// bindOtherMemory makes the buffers that belong to no parameter.
func (b *binder) bindOtherMemory(step *Step, options []Option, program *ast.Program) error {
	for _, option := range options {
		if option.Name != "memory" && option.Name != "variable" {
			continue
		}
		name, value, _ := strings.Cut(option.Value, "=")
		if name == "" || value == "" {
			return option.faultf("--%s takes NAME=VALUE, such as --%[1]s %s=@data.bin", option.Name, cmp.Or(name, "table"))
		}
		r, err := parseRecipe(name, value, option.Dir)
		var n *Named
		switch {
		case err != nil:
		case option.Name == "variable":
			n, err = b.newVariable(step, name, r, program)
		case slices.Contains(namesOf(b.kernel.Params), name):
			err = errors.New("that is a parameter, which takes --arg")
		default:
			n, err = b.newBuffer(bufferOf(name, types.Of(types.Void)), r)
		}
		if err != nil {
			return option.faultf("--%s of %s: %w", option.Name, quote(name), err)
		}
		b.earlier[name] = &argument{memory: n}
		b.plan.remember(n, option.Name == "variable")
	}
	return nil
}

// bufferOf stands in for a parameter.
func bufferOf(name string, element *types.Type) *ast.Symbol {
	return &ast.Symbol{Name: name, Type: types.PointerTo(element)}
}

func (b *binder) newVariable(step *Step, name string, r recipe, program *ast.Program) (*Named, error) {
	names, variables := Variables(program)
	index := slices.Index(names, name)
	if index < 0 {
		return nil, fmt.Errorf("the program has no such variable in global memory%s", choices(name, names))
	}
	v := variables[index]
	n, err := b.newBuffer(bufferOf(name, v.Type.Innermost()), r)
	switch {
	case err != nil:
		return nil, err
	case n.buffer.Uninitialized || n.buffer.ReadOnly || n.buffer.WriteOnly:
		return nil, errors.New("a variable takes contents, and no access mode")
	case int64(len(n.data)) != v.Type.Size():
		return nil, fmt.Errorf("it has %d bytes, and %d are given", v.Type.Size(), len(n.data))
	}
	step.before = append(step.before, func(p *msanrt.Program) { unit.Open(p).Statics().Replace(v, unit.Open(p).ViewOf(n.buffer).Allocation) })
	return n, nil
}
