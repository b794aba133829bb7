package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt"
)

// argument is what the options of a launch say about one parameter.
type argument struct {
	// whole has the text after NAME=, and no Name if only members are given.
	whole Option
	// members have the text after NAME.
	members []Option
	// memory is what the options made, if the parameter takes a buffer or an image.
	memory *Named
}

// argumentsOf sorts the --arg options by parameter. A later one for the whole parameter overrides all before it.
func argumentsOf(kernel *ast.Symbol, options []Option) (map[string]*argument, error) {
	given, names := map[string]*argument{}, namesOf(kernel.Params)
	for _, option := range options {
		if option.Name != "arg" {
			continue
		}
		target, value, found := strings.Cut(option.Value, "=")
		name, _, isMember := strings.Cut(target, ".")
		index := slices.Index(names, name)
		switch {
		case index < 0 && !found:
			return nil, option.faultf("--arg takes NAME=VALUE, not %s; the names are %s", quote(option.Value), strings.Join(names, ", "))
		case index < 0:
			return nil, option.faultf("'%s' has no parameter %s%s", kernel.Name, quote(name), choices(name, names))
		case !found:
			return nil, misfit(option, kernel.Params[index], errors.New("the value is missing"))
		case !isMember:
			option.Value = value
			given[name] = &argument{whole: option}
			continue
		case given[name] == nil:
			given[name] = &argument{}
		}
		option.Value = option.Value[len(name):]
		given[name].members = append(given[name].members, option)
	}
	return given, nil
}

func (b *binder) bindArguments(step *Step, options []Option) error {
	params := b.kernel.Params
	given, err := argumentsOf(b.kernel, options)
	if err != nil {
		return err
	}
	if err := b.carryOver(given, last(options, "kernel")); err != nil {
		return err
	}
	b.dropReplaced(given)
	step.Args = make([]msanrt.Arg, len(params))
	// Memory is made before any is shared, so that the order of parameters does not matter.
	for _, sharing := range []bool{false, true} {
		for i, param := range params {
			a := given[param.Name]
			if other, shares := strings.CutPrefix(a.whole.Value, "same="); sharing && shares && takesMemory(param) {
				step.Args[i], err = b.share(step, param, a, other, given)
			} else if !sharing && (!shares || !takesMemory(param)) {
				step.Args[i], err = b.newArg(param, a)
			}
			if err != nil {
				return err
			}
		}
	}
	for _, param := range params {
		a := given[param.Name]
		b.earlier[param.Name] = a
		if a.memory != nil {
			b.plan.remember(a.memory, mayWrite(param))
		}
	}
	return nil
}

// dropReplaced lets go of the memory that a launch replaces and does not share, and counts only what is left.
func (b *binder) dropReplaced(given map[string]*argument) {
	replaced := map[string]bool{}
	for _, param := range b.kernel.Params {
		replaced[param.Name] = takesMemory(param) && given[param.Name].whole.Value != "null"
	}
	for _, a := range given {
		if name, shares := strings.CutPrefix(a.whole.Value, "same="); shares {
			name, _, _ = strings.Cut(name, ":")
			replaced[name] = false
		}
	}
	var held int64
	counted := map[msanrt.Arg]bool{}
	for i, memory := range b.plan.Memory {
		if replaced[memory.Name] {
			b.plan.Memory[i] = &Named{Name: memory.Name} // it keeps the name's place in the order
			delete(b.earlier, memory.Name)
		} else if !counted[memory.arg()] {
			counted[memory.arg()] = true
			held += int64(len(memory.data))
		}
	}
	b.spent += b.memory.used - held
	b.memory.used = held
	if b.spent > maxSpentMemory {
		b.plan.Steps = nil
	}
}

// carryOver gives each parameter that has no argument the one that its name had before.
func (b *binder) carryOver(given map[string]*argument, at Option) error {
	var missing, detail []string
	for _, param := range b.kernel.Params {
		switch before := b.earlier[param.Name]; {
		case given[param.Name] != nil:
		case before == nil || takesMemory(param) != (before.memory != nil) && before.whole.Value != "null":
			missing = append(missing, "'"+param.Name+"'")
			detail = append(detail, fmt.Sprintf("for %s, give for example %s", declaration(param), forms(param)[0].option))
		case before.memory != nil:
			at.Name, at.Value = "arg", "same="+param.Name
			given[param.Name] = &argument{whole: at}
		default:
			given[param.Name] = before
		}
	}
	if missing != nil {
		return at.fault(fmt.Errorf("'%s' has no argument for %s", b.kernel.Name, strings.Join(missing, ", ")), detail...)
	}
	return nil
}

// share gives a parameter the memory that a name had before this launch, or else has in it.
func (b *binder) share(step *Step, param *ast.Symbol, a *argument, words string, given map[string]*argument) (_ msanrt.Arg, err error) {
	name, words, isPart := strings.Cut(words, ":")
	other := b.earlier[name]
	if other == nil {
		other = given[name]
	}
	if other == nil || other.memory == nil {
		return nil, misfit(a.whole, param, fmt.Errorf("no buffer or image has the name %s", quote(name)))
	}
	if err := other.memory.suits(param); err != nil {
		return nil, misfit(a.whole, param, err)
	}
	if a.members != nil {
		return nil, misfit(a.members[0], param, errors.New("a member cannot be set in shared memory"))
	}
	if !isPart {
		a.memory = new(*other.memory)
		a.memory.Name = param.Name
	} else if a.memory, err = b.newSubBuffer(step, param, other.memory, words); err != nil {
		return nil, misfit(a.whole, param, err)
	}
	return a.memory.arg(), nil
}

func (b *binder) newArg(param *ast.Symbol, a *argument) (msanrt.Arg, error) {
	arg, err := b.newWhole(param, a)
	if err != nil && a.whole.Name == "" {
		return nil, misfit(a.members[0], param, err)
	} else if err != nil {
		return nil, misfit(a.whole, param, err)
	}
	for _, member := range a.members {
		path, list, _ := strings.Cut(member.Value, "=")
		if value, isValue := arg.(msanrt.Value); isValue {
			err = setMember(value, param.Type, path, list)
		} else if a.memory != nil && a.memory.buffer != nil && !a.memory.buffer.Uninitialized {
			err = setMember(a.memory.data, a.memory.Type, path, list)
		} else {
			err = errors.New("a member can be set only in a value, or in a buffer that has contents")
		}
		if err != nil {
			return nil, misfit(member, param, err)
		}
	}
	return arg, nil
}

// newWhole makes an argument. If only members are given, the rest is zero, and a buffer has one element.
func (b *binder) newWhole(param *ast.Symbol, a *argument) (arg msanrt.Arg, err error) {
	text, t := a.whole.Value, param.Type
	switch {
	case t.Kind == types.Sampler:
		return parseSampler(text)
	case t.Kind != types.Pointer && t.Kind != types.Image:
		return b.newValue(t, a.whole)
	case a.whole.Name == "":
		text = "1:fill=0"
	case text == "null" && t.Kind == types.Pointer && takesMemory(param):
		return (*msanrt.Buffer)(nil), nil
	}
	r, err := parseRecipe(param.Name, text, a.whole.Dir)
	switch {
	case err != nil:
	case t.Kind == types.Image:
		a.memory, err = b.newImage(param, r)
	case takesMemory(param):
		a.memory, err = b.newBuffer(param, r)
	default:
		return b.newLocal(param, r)
	}
	if err != nil {
		return nil, err
	}
	return a.memory.arg(), nil
}

func (b *binder) newValue(t *types.Type, whole Option) (msanrt.Arg, error) {
	if err := b.memory.take(uint64(t.Size())); err != nil {
		return nil, err
	}
	value := make(msanrt.Value, t.Size())
	if whole.Name == "" || len(value) == 0 {
		return value, nil
	}
	e, err := elementOf(t)
	if err != nil {
		return nil, err
	}
	return value, e.fill(value, e.size, whole.Value)
}
