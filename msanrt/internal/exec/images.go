package exec

import (
	"iter"
	"math"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// imageRun is the most lanes whose texels are moved together.
const imageRun = 64

// imageScratch is a worker's room for one run of lanes.
type imageScratch struct {
	offsets [imageRun]int
	// zeros and texels stand in for the parts that have no register, and texels also holds converted halves.
	zeros, texels [4][imageRun]uint32
}

// imageAccess is a read or a write of texels, on a worker's registers.
type imageAccess struct {
	w    *worker
	site *ir.Site
	// sampler is nil if there is none. texel has what is written, or the first of dst.
	image, sampler     *register
	coordinates, texel []*register
	dst                []target
	// Package picture takes half as float.
	kind                        types.Kind
	isHalf, hasFloatCoordinates bool
	result                      *types.Type
	taps                        []picture.Tap
}

// bindImage takes the image, a sampler or none, the coordinates, and the texel of a write.
func (w *worker) bindImage(s *ir.Stmt, dst []target, src []*register) func() {
	if s.Builtin.SubGroup {
		return func() { w.imageBlock(s, dst, src) }
	}
	a, coordinates, rest := &imageAccess{w: w, site: s.Site, image: src[0], dst: dst, result: s.Builtin.Result}, s.Args[1].Type, src[1:]
	if coordinates.Kind == types.Sampler {
		a.sampler, coordinates, rest = src[1], s.Args[2].Type, src[2:]
	}
	a.coordinates, a.hasFloatCoordinates = rest[:coordinates.Lanes()], coordinates.Scalar() == types.Float
	texel, run := s.Builtin.Result, a.read
	if len(dst) == 0 {
		texel, run, a.texel = s.Args[2].Type, a.write, rest[coordinates.Lanes():]
	} else {
		for _, to := range dst[:texel.Lanes()] {
			a.texel = append(a.texel, to.register)
		}
	}
	a.kind, a.isHalf = texel.Scalar(), texel.Scalar() == types.Half
	if a.isHalf {
		a.kind = types.Float
	}
	if w.imageScratch == nil {
		w.imageScratch = &imageScratch{}
	}
	return run
}

// runs yields stretches of active lanes that have one image and one sampler.
func (a *imageAccess) runs() iter.Seq2[int, int] {
	most := imageRun
	if !a.image.isUniform() || a.sampler != nil && !a.sampler.isUniform() {
		most = 1
	}
	return a.w.active.runs(most)
}

// columnsOf returns the lanes of some 32-bit registers, and others for the parts that they lack.
func (w *worker) columnsOf(registers []*register, others *[4][imageRun]uint32, first, count int) (columns picture.Columns) {
	for i := range columns {
		if i < len(registers) {
			w.fill(registers[i])
			columns[i] = unsafe.Slice((*uint32)(registers[i].at(first)), count)
		} else {
			columns[i] = others[i][:count]
		}
	}
	return columns
}

func (a *imageAccess) read() {
	w, scratch := a.w, a.w.imageScratch
	for _, to := range a.dst {
		to.vary()
	}
	w.spent += uint64(16 * w.count)
	for first, count := range a.runs() {
		image, pixels := w.accessor(a.image.get(first), a.kind)
		coords, texels := w.columnsOf(a.coordinates, &scratch.zeros, first, count), w.columnsOf(a.texel, &scratch.texels, first, count)
		sampler := picture.AddressClamp
		if a.sampler != nil {
			sampler = picture.Sampler(a.sampler.get(first))
		}
		putTexelState(a.dst, a.result, first, count, &image.segment, false)
		if a.hasFloatCoordinates {
			for i := range count {
				coord := coords.At(i)
				a.taps = pixels.Taps(a.taps[:0], sampler, (*[4]float32)(unsafe.Pointer(&coord)))
				texels.Set(i, pixels.Blend(a.taps))
				for k := 0; image.isWatched && k < len(a.taps); k++ {
					if a.taps[k].Weight != 0 {
						a.watchRead(image, first+i, a.taps[k].Offset, pixels.Size())
					}
				}
			}
		} else {
			offsets := scratch.offsets[:count]
			pixels.NearestAll(offsets, sampler, &coords)
			pixels.TexelAll(&texels, offsets)
			for i := 0; image.isWatched && i < count; i++ {
				a.watchRead(image, first+i, offsets[i], pixels.Size())
			}
		}
		for i := 0; a.isHalf && i < len(a.texel); i++ {
			for k, bits := range texels[i] {
				texels[i][k] = uint32(numeric.Convert(uint64(bits), types.Float, types.Half, numeric.DefaultRounding, false))
			}
		}
	}
}

func (a *imageAccess) watchRead(image *boundImage, lane, offset, size int) {
	if offset != picture.Outside && a.w.readPixel(a.site, &image.segment, lane, offset, size) {
		putTexelState(a.dst, a.result, lane, 1, &image.segment, true)
	}
}

func (a *imageAccess) write() {
	w, scratch := a.w, a.w.imageScratch
	w.spent += uint64(16 * w.count)
	for first, count := range a.runs() {
		image, pixels := w.accessor(a.image.get(first), a.kind)
		coords, texels := w.columnsOf(a.coordinates, &scratch.zeros, first, count), w.columnsOf(a.texel, &scratch.zeros, first, count)
		for i := 0; a.isHalf && i < len(a.texel); i++ {
			for k, bits := range texels[i] {
				scratch.texels[i][k] = math.Float32bits(numeric.HalfToFloat(bits))
			}
			texels[i] = scratch.texels[i][:count]
		}
		offsets := scratch.offsets[:count]
		pixels.WrittenAll(offsets, &coords)
		if image.region != nil {
			a.writeEach(image, pixels, first, offsets, &texels)
			continue
		}
		pixels.EncodeAll(offsets, &texels)
		if image.isWatched {
			image.markPixelsWritten(offsets, pixels.Size())
		}
	}
}

// writeEach is for the search for races, which compares each pixel with what it replaces.
func (a *imageAccess) writeEach(image *boundImage, pixels *picture.Accessor, first int, offsets []int, texels *picture.Columns) {
	for i, offset := range offsets {
		if offset == picture.Outside {
			continue
		}
		var room [16]byte
		pixel := append(room[:0], pixels.Data[offset:][:pixels.Size()]...)
		pixels.Encode(pixel, texels.At(i))
		a.w.writePixel(a.site, &image.segment, first+i, offset, pixel)
	}
}
