package launch

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

// Suggest completes the options of one launch that lack --global, with modest sizes and seeded inputs.
// The arguments that are given stay, and the first of them that has a size gives it to the launch.
func Suggest(given []Option, program *ast.Program, files fs.FS, maxMemory int64) ([]Option, error) {
	name := last(given, "kernel")
	kernel, err := findKernel(program, name.Value)
	if err != nil {
		return nil, name.fault(err)
	}
	arguments, err := argumentsOf(kernel, given)
	if err != nil {
		return nil, err
	}
	g := guessSizes(kernel)
	b := &binder{files: files, memory: newBudget(maxMemory), kernel: kernel}
	for _, param := range slices.Backward(kernel.Params) {
		if a := arguments[param.Name]; a != nil && !strings.HasPrefix(a.whole.Value, "same=") {
			if _, err := b.newArg(param, a); err != nil {
				return nil, err
			}
			if a.memory != nil && a.whole.Name != "" {
				g.follow(a.memory.extents)
			}
		}
	}
	options := []Option{{Name: "kernel", Value: kernel.Name}, {Name: "global", Value: spellExtents(g.global())}}
	if !Has(given, "local") {
		options = append(options, Option{Name: "local", Value: spellExtents(g.local)})
	}
	for _, param := range kernel.Params {
		a := arguments[param.Name]
		if a == nil {
			a = &argument{whole: Option{Name: "arg", Value: g.argument(param)}}
		}
		if a.whole.Name != "" {
			options = append(options, Option{Name: "arg", Value: param.Name + "=" + a.whole.Value})
		}
		for _, member := range a.members {
			options = append(options, Option{Name: "arg", Value: param.Name + member.Value})
		}
	}
	return append(options, slices.DeleteFunc(slices.Clone(given), func(o Option) bool { return o.Name == "kernel" || o.Name == "arg" })...), nil
}

// guess holds the size of a problem that suits a kernel.
type guess struct {
	kernel      *ast.Symbol
	size, local []uint64
}

func guessSizes(kernel *ast.Symbol) *guess {
	dimensions := dimensionsOf(kernel)
	g := &guess{kernel, [][]uint64{{256}, {32, 32}, {8, 8, 8}}[dimensions-1], [][]uint64{{64}, {8, 8}, {4, 4, 4}}[dimensions-1]}
	if kernel.RequiredGroup[0] != 0 {
		g.local = kernel.RequiredGroup[:dimensions]
		g.size = g.global()
	}
	return g
}

// follow takes the size of a given argument, with the largest usual groups that divide it.
func (g *guess) follow(extents []uint64) {
	if len(g.size) == 1 {
		extents = []uint64{job.Product(extents...)}
	}
	if len(extents) != len(g.size) || slices.Contains(extents, 0) {
		return
	}
	g.size = extents
	for axis, extent := range extents {
		for g.kernel.RequiredGroup[0] == 0 && extent%g.local[axis] != 0 {
			g.local[axis] /= 2
		}
	}
}

// global returns the size rounded up to whole groups.
func (g *guess) global() []uint64 {
	sizes := make([]uint64, len(g.size))
	for axis, size := range g.size {
		sizes[axis] = ((size-1)/g.local[axis] + 1) * g.local[axis]
	}
	return sizes
}

// extents returns the size as width, height and depth. One dimension is folded into rows.
func (g *guess) extents() []uint64 {
	const row = 16
	if len(g.size) == 1 && g.size[0]%row == 0 {
		return []uint64{row, g.size[0] / row, 1}
	}
	return slices.Concat(g.size, []uint64{1, 1})[:3]
}

func (g *guess) argument(param *ast.Symbol) string {
	switch t := param.Type; {
	case t.Kind == types.Sampler:
		return "clamp_to_edge:nearest"
	case t.Kind == types.Image:
		size := spellExtents(g.extents()[:axes(t.Shape)])
		if axes(t.Shape) == 1 {
			size = spellExtents(g.size[:1])
		}
		if t.Access == types.WriteOnly {
			return size
		}
		return size + ":random"
	case t.Kind == types.Pointer:
		return g.pointer(param)
	case t.IsNumeric() && t.Scalar().IsInteger():
		return g.integer(param)
	case t.IsNumeric() && isNamed(param, "offset bias black min low"):
		return "0"
	}
	return "1"
}

func (g *guess) pointer(param *ast.Symbol) string {
	const modest = 1 << 20 // bytes
	elem, extents := pointee(param), g.size
	if !takesMemory(param) {
		extents = g.local
	}
	length := spellExtents(extents)
	if elem.IsAggregate() && job.Product(job.Product(extents...), uint64(elem.Size())) > modest {
		length = strconv.FormatInt(max(modest/elem.Size(), 1), 10)
	}
	if _, err := elementOf(elem); err != nil {
		length = fmt.Sprintf("%d:uchar", elem.Size())
	} else if param.Type.Elem.Kind == types.Void {
		length += ":uint4"
	}
	if !takesMemory(param) || mayWrite(param) && onlyStoresTo(g.kernel, param) {
		return length
	}
	return length + ":random"
}

// integer guesses from a parameter's name what it counts.
func (g *guess) integer(param *ast.Symbol) string {
	extents, count := g.extents(), g.size[0]
	meanings := []struct {
		words string
		value uint64
	}{
		{"offset off start begin first base origin x0 y0", 0},
		{"width w wd cols columns stride pitch nx lda ldb ldc", extents[0]},
		{"height h ht rows ny", extents[1]},
		{"depth nz", extents[2]},
		{"n m k size count len length num total elements items", count},
	}
	for _, meaning := range meanings {
		if isNamed(param, meaning.words) {
			if param.Type.Lanes() == 2 && meaning.value == count {
				return fmt.Sprintf("%d,%d", min(extents[0], largest(param.Type.Scalar())), min(extents[1], largest(param.Type.Scalar())))
			}
			return strconv.FormatUint(min(meaning.value, largest(param.Type.Scalar())), 10)
		}
	}
	return "1"
}

// isNamed reports whether one of the listed words is in a parameter's name. A short one must stand apart.
func isNamed(param *ast.Symbol, list string) bool {
	words := wordsOf(param.Name)
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool {
		return slices.Contains(words, word) || len(word) > 4 && strings.Contains(strings.ToLower(param.Name), word)
	})
}

// wordsOf splits a name in snake or camel case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Split(spaced.String(), "_")
}

// Spell writes options as a shell and ParseText read them.
func Spell(options []Option) (words []string) {
	for _, option := range options {
		words = append(words, "--"+option.Name+" "+Quote(option.Value))
	}
	return words
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=:,./@%", r)
	}) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}
