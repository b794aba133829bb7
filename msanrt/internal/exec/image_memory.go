package exec

import (
	"bytes"
	"math"
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// boundImage is a worker's view of an image argument.
type boundImage struct {
	segment
	// accessors is indexed by the kind of texel, less Int.
	accessors [types.Float - types.Int + 1]*picture.Accessor
	// isWatched says that an access has more to do than move the pixel.
	isWatched bool
}

func (r *run) acquireImages() {
	for i, param := range r.Kernel.Params {
		if r.Args[i].Image == nil {
			continue
		}
		if r.images == nil {
			r.images = make([]segment, len(r.Args))
		}
		p := param.Symbol
		r.images[i].object = &ir.Object{Symbol: p, Name: p.Name, Pos: p.Pos, Storage: ir.Argument, Space: types.Global, Origin: param.Var.Origin}
		r.takeArgument(&r.images[i], &r.Args[i])
	}
}

func (r *run) usageOfImage(m *segment) usage {
	i := slices.Index(r.Kernel.Symbol.Params, m.object.Symbol)
	image := r.Args[i].Image
	row, slice := image.Pitches()
	return usage{r.code.images[r.Kernel.Params[i].Var].IsWritten, int64(image.PixelSize() | row | slice)}
}

func (w *worker) adoptImages() {
	w.pictures = slices.Grow(w.pictures[:0], len(w.images))[:len(w.images)]
	for i, m := range w.images {
		w.pictures[i] = boundImage{segment: m, isWatched: m.shadow != nil || m.footprint != nil || w.DataRaces}
	}
}

func (w *worker) imageSegments() (all []*segment) {
	for i := range w.pictures {
		if m := &w.pictures[i].segment; m.object != nil {
			all = append(all, m)
		}
	}
	return all
}

// accessor returns the image that is an argument, ready for texels of a kind.
func (w *worker) accessor(argument uint64, kind types.Kind) (*boundImage, *picture.Accessor) {
	image := &w.pictures[argument]
	if image.accessors[kind-types.Int] == nil {
		image.accessors[kind-types.Int] = w.Args[argument].Image.Access(kind)
	}
	return image, image.accessors[kind-types.Int]
}

// readPixel does all for a read of some bytes but move them, and reports whether any is uninitialized.
func (w *worker) readPixel(site *ir.Site, m *segment, lane, offset, size int) (isUnset bool) {
	w.watchPixel(site, m, lane, race.Read, offset, size, nil)
	if m.footprint != nil {
		m.footprint.mark(reading, uint64(offset), uint64(size))
	}
	return m.shadow != nil && slices.Max(m.shadow[offset:][:size]) != 0
}

func (w *worker) writePixel(site *ir.Site, m *segment, lane, offset int, pixel []byte) {
	w.watchPixel(site, m, lane, race.Write, offset, len(pixel), pixel)
	m.markWritten(offset, len(pixel))
	copy(m.data[offset:], pixel)
}

func (m *segment) markWritten(offset, size int) {
	if m.footprint != nil {
		m.footprint.mark(writing, uint64(offset), uint64(size))
	}
	if m.shadow != nil {
		clear(m.shadow[offset:][:size])
	}
}

// markPixelsWritten takes neighbours together.
func (m *segment) markPixelsWritten(offsets []int, size int) {
	for len(offsets) > 0 {
		start, count := offsets[0], 1
		if start != picture.Outside {
			for count < len(offsets) && offsets[count] == start+count*size {
				count++
			}
			m.markWritten(start, count*size)
		}
		offsets = offsets[count:]
	}
}

func (w *worker) watchPixel(site *ir.Site, m *segment, lane int, kind race.Kind, offset, size int, written []byte) {
	if m.region == nil {
		return
	}
	what, keepsValue := race.Access{Kind: kind, Site: site.ID}, written != nil && bytes.Equal(written, m.data[offset:][:size])
	for at := offset; at < offset+size; at += 1 << m.region.CellShift() {
		if earlier := w.detector.Touch(m.region, what, lane, uint64(m.inRegion+at), keepsValue); earlier != nil {
			w.reportRace(site, m, lane, what, earlier, int64(offset), int64(size))
		}
	}
}

// putTexelState gives some lanes' result, of type t, the shadow and origins that it has room for.
func putTexelState(dst []target, t *types.Type, first, count int, m *segment, isUnset bool) {
	components, ones := t.Lanes(), t.Scalar().Unsigned().Wrap(math.MaxUint64)
	for i, to := range dst[components:] {
		if i < components {
			to.putRange(first, count, numeric.Truth[uint64](isUnset)*ones)
		} else {
			to.putRange(first, count, uint64(m.object.Origin))
		}
	}
}

func (w *worker) imageProperty(index uint64, q compile.Query) uint64 {
	if index >= uint64(len(w.Args)) || w.Args[index].Image == nil { // in an inactive lane
		return 0
	}
	image := w.Args[index].Image
	return uint64([...]int{
		compile.ImageWidth: image.Width, compile.ImageHeight: image.Height, compile.ImageDepth: image.Depth,
		compile.ImageLayers: image.Layers, compile.ImageChannelType: int(image.Type), compile.ImageOrder: int(image.Order),
	}[q])
}
