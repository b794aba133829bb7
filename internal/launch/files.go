package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/launch/npy"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

// dataFile is the contents of an @FILE. With neither array nor png, it is raw bytes.
type dataFile struct {
	name  string
	raw   []byte
	array *npy.Array
	png   *decodedPNG
}

var errUnreadable = errors.New("cannot read")

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// refuseForeignFormat keeps raw bytes from passing for a format that is not supported.
func refuseForeignFormat(name string) error {
	if slices.Contains([]string{".npz", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".txt", ".csv", ".json"}, extension(name)) {
		return errors.New("only .npy, .png and raw bytes are supported; for raw bytes, name it .bin")
	}
	return nil
}

// readData reads and decodes a file that is no larger than what is left of a budget.
func readData(files fs.FS, name string, memory budget) (file *dataFile, err error) {
	file = &dataFile{name: name}
	if file.raw, err = readLimited(files, name, memory); err == nil {
		switch extension(name) {
		case ".npy":
			file.array = new(npy.Array)
			*file.array, err = npy.Decode(file.raw)
		case ".png":
			file.png, err = decodePNG(file.raw, memory)
		default:
			err = refuseForeignFormat(name)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", errUnreadable, name, err)
	}
	return file, nil
}

func readLimited(files fs.FS, name string, memory budget) ([]byte, error) {
	if files == nil {
		return nil, fs.ErrNotExist
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const header = 4096
	limit := min(memory.limit-memory.used, 1<<62) + header
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, memory.exceeded()
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, memory.exceeded()
	}
	return data, err
}

// load takes the memory's contents from a file, and its extents too unless it has some.
func (n *Named) load(file *dataFile, memory *budget) (err error) {
	switch {
	case file.png != nil:
		err = n.loadPNG(file.png, memory)
	case file.array != nil:
		err = n.loadArray(file.array, memory)
	default:
		err = n.loadRaw(file.raw, memory)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.name, err)
	}
	return nil
}

func (a *array) loadRaw(data []byte, memory *budget) error {
	if a.extents == nil && len(data)%a.size != 0 {
		return fmt.Errorf("its %d bytes are no multiple of %d, the size of %s", len(data), a.size, a.Resolved())
	} else if a.extents == nil {
		a.extents = []uint64{uint64(len(data) / a.size)}
	}
	if wanted := job.Product(job.Product(a.extents...), uint64(a.size)); wanted != uint64(len(data)) {
		return fmt.Errorf("%s of %s take %d bytes, but it has %d", spellExtents(a.extents), a.Resolved(), wanted, len(data))
	}
	a.data = data
	return memory.take(uint64(len(data)))
}

// canEncode says why the memory cannot be written to a file of that name.
func (n *Named) canEncode(name string) error {
	switch {
	case extension(name) == ".png":
		_, err := n.picture()
		return err
	case extension(name) == ".npy" && n.kind() == types.Invalid:
		return fmt.Errorf("a .npy file holds numbers of one type, but %s mixes several; use a raw file", n.Resolved())
	}
	return refuseForeignFormat(name)
}

// encode returns the memory as a file of that name, which canEncode has accepted.
func (n *Named) encode(name string) ([]byte, error) {
	switch extension(name) {
	case ".png":
		return n.encodePNG()
	case ".npy":
		return npy.Encode(n.toArray()), nil
	}
	return slices.Clone(n.data), nil
}
