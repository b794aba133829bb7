package launch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt"
)

// Named is a buffer or an image under the name of a parameter.
type Named struct {
	Name string
	array
	// Either buffer is set, or image and its format and shape are.
	buffer *msanrt.Buffer
	image  *msanrt.Image
	format format
	shape  types.Shape
	// written says that a kernel's signature has let it change the memory.
	written bool
	initial []byte
}

// Data returns the memory itself, which a run changes.
func (n *Named) Data() []byte { return n.data }

// Initial returns what the memory held at first, if the plan KeepsInitial and has run.
func (n *Named) Initial() []byte { return n.initial }

// Extents returns the memory's lengths in elements, fastest axis first.
func (n *Named) Extents() []uint64 { return n.extents }

// Unset returns the bits of each byte that are uninitialized, or nil.
func (n *Named) Unset() []byte {
	if n.buffer == nil {
		return nil
	}
	return n.buffer.Unset()
}

// Describe returns the name and size of the element type, and the name of its scalars' type if they have just one.
func (n *Named) Describe() (typeName string, size int, scalarName string) {
	typeName = n.Resolved()
	if n.image != nil {
		typeName = n.image.Order + " " + n.image.Type
	}
	if n.kind() != types.Invalid {
		scalarName = n.kind().String()
	}
	return typeName, n.size, scalarName
}

// IsImage reports whether the memory is an image, and not a buffer.
func (n *Named) IsImage() bool { return n.image != nil }

func (n *Named) arg() msanrt.Arg {
	if n.image != nil {
		return n.image
	}
	return n.buffer
}

// suits says why the memory cannot be a parameter's argument.
func (n *Named) suits(param *ast.Symbol) error {
	switch isImage := param.Type.Kind == types.Image; {
	case n.image != nil && (!isImage || n.shape != param.Type.Shape):
		return fmt.Errorf("'%s' is an %s", n.Name, n.shape)
	case n.image == nil && isImage:
		return fmt.Errorf("'%s' is a buffer", n.Name)
	}
	return nil
}

// takesMemory reports whether a parameter's argument outlasts the launch.
func takesMemory(param *ast.Symbol) bool {
	return param.Type.Kind == types.Image || param.Type.Kind == types.Pointer && param.Type.Elem.Space != types.Local
}

// mayWrite reports whether the signature lets the kernel change a buffer or an image.
func mayWrite(param *ast.Symbol) bool {
	if t := param.Type; t.Kind == types.Pointer {
		return t.Elem.Space == types.Global && t.Elem.Qualifiers&types.Const == 0
	}
	return param.Type.Access > types.ReadOnly
}

// pointee returns the type that a pointer's memory is counted in unless another is named.
func pointee(param *ast.Symbol) *types.Type {
	if elem := param.Type.Elem; elem.IsComplete() && elem.Size() > 0 {
		return elem
	}
	return types.Of(types.UChar)
}

func (b *binder) newBuffer(param *ast.Symbol, r recipe) (n *Named, err error) {
	n = &Named{Name: param.Name, buffer: &msanrt.Buffer{Uninitialized: r.source == ""}}
	var named *types.Type
	for _, word := range r.others {
		switch {
		case word == "ro":
			n.buffer.ReadOnly = true
		case word == "wo":
			n.buffer.WriteOnly = true
		case numericType(word) != nil && named == nil:
			named = numericType(word)
		case numericType(word) != nil:
			return nil, fmt.Errorf("%s is a second element type", word)
		case word == "null" || strings.HasPrefix(word, "same="):
			return nil, fmt.Errorf("%s goes with no other word", quote(word))
		default:
			return nil, unknownWord(word, "ro", "wo", "null", "same")
		}
	}
	if n.buffer.ReadOnly && n.buffer.WriteOnly {
		return nil, errors.New("ro does not go with wo")
	}
	file, err := b.read(r)
	switch {
	case err != nil:
		return nil, err
	case named != nil:
	case param.Type.Elem.Kind == types.Void && file != nil && file.array != nil:
		named = types.Of(file.array.Kind)
	default:
		named = pointee(param)
	}
	if n.element, err = elementOf(named); err != nil {
		return nil, fmt.Errorf("%w; name another element type, such as uchar", err)
	}
	err = b.furnish(n, r, file)
	if _, unfit := errors.AsType[unfitNumber](err); unfit {
		err = fmt.Errorf("%w; to pass its numbers as they are, write %s:@%s", err, file.array.Kind, r.file)
	}
	n.buffer.Data = n.data
	return n, err
}

// read returns the file that a recipe names, or nil.
func (b *binder) read(r recipe) (*dataFile, error) {
	if r.source != fromFile {
		return nil, nil
	}
	return readData(b.files, r.detail, *b.memory)
}

func (b *binder) furnish(n *Named, r recipe, file *dataFile) error {
	if file == nil {
		return n.generate(r, b.memory)
	}
	n.extents = r.extents
	return n.load(file, b.memory)
}

func (b *binder) newLocal(param *ast.Symbol, r recipe) (msanrt.Arg, error) {
	elem := pointee(param)
	if len(r.others) == 1 && numericType(r.others[0]) != nil {
		elem, r.others = numericType(r.others[0]), nil
	}
	if r.extents == nil || r.source != "" || r.others != nil {
		return nil, errors.New("local memory takes a length, and no contents")
	}
	bytes := job.Product(job.Product(r.extents...), uint64(elem.Size()))
	return msanrt.Local(bytes), b.memory.take(bytes)
}

// unset takes memory that no launch has had yet.
func (b *binder) unset(n *Named, path string) error {
	file, err := readData(b.files, path, *b.memory)
	switch {
	case err != nil:
		return err
	case len(file.raw) != len(n.data):
		return fmt.Errorf("%s must be a raw file of %d bytes, one for each of the memory's", file.name, len(n.data))
	case b.launched[n]:
		return errors.New("an earlier launch has had it")
	case b.isSubBuffer(n):
		return errors.New("it is a part of another buffer; name that one")
	}
	var write func(offset int, data []byte)
	if n.image != nil {
		n.image.Uninitialized, write = true, n.image.Write
	} else {
		n.buffer.Uninitialized, write = true, n.buffer.Write
	}
	for start, end := 0, 0; start < len(n.data); start = end + 1 {
		for end = start; end < len(n.data) && file.raw[end] == 0; {
			end++
		}
		if end > start {
			write(start, n.data[start:end])
		}
	}
	return nil
}
