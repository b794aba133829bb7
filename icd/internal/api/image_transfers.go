package api

import (
	"cmp"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// pixels returns the bytes of a box of pixels. The layers of a one-dimensional array are its rows, as the API counts them.
func pixels(m *core.Memory, originAt, sizeAt triple) core.Region {
	im := needImage(m)
	origin, size := read(originAt, "origin"), read(sizeAt, "region")
	extents := [3]uint64{uint64(im.Width), uint64(im.Height), uint64(im.Depth * im.Layers)}
	row, slice := im.Pitches()
	if im.Shape == types.Image1DArray {
		extents[1], extents[2], row, slice = extents[2], 1, slice, 0
	}
	for axis, extent := range extents {
		if origin[axis] > extent || size[axis] > extent-origin[axis] {
			fail(cl.InvalidValue, "the region %v at %v is no part of an image of %v", size, origin, extents)
		}
	}
	origin[0], size[0] = origin[0]*uint64(im.PixelSize()), size[0]*uint64(im.PixelSize())
	return box(origin, size, pitches{uint64(row), uint64(slice)})
}

// hostPixels is the parameters that say which pixels are moved between an image and the host.
type hostPixels struct {
	Origin, Size triple
	Pitches      pitches
	Data         pointer[byte]
}

func (h hostPixels) of(m *core.Memory) (core.Region, core.Host) {
	r, p := pixels(m, h.Origin, h.Size), h.Pitches
	if m.Image.Shape == types.Image1DArray {
		p = pitches{Row: cmp.Or(p.Slice, p.Row)}
	} else if !hasSlices(m.Image) {
		p.Slice = 0
	}
	return r, hostRegion(h.Data, box([3]uint64{}, [3]uint64{uint64(r.Size[0]), uint64(r.Size[1]), uint64(r.Size[2])}, p))
}

func (c *call) enqueueReadImage(q *core.Queue, m *core.Memory, blocking bool, h hostPixels, order ordering) {
	needHostReads(m)
	from, to := h.of(m)
	c.enqueue(q, order, blocking, c.Read(cl.CommandReadImage, m, from, to), m)
}

func (c *call) enqueueWriteImage(q *core.Queue, m *core.Memory, blocking bool, h hostPixels, order ordering) {
	needHostWrites(m)
	to, from := h.of(m)
	c.enqueue(q, order, blocking, c.Write(cl.CommandWriteImage, m, to, from), m)
}

func (c *call) enqueueCopyImage(q *core.Queue, source, destination *core.Memory, from, to, size triple, order ordering) {
	a, b := needImage(source), needImage(destination)
	need(a.Order == b.Order && a.Type == b.Type, cl.ImageFormatMismatch, "the source is %v %v, and the destination %v %v", a.Order, a.Type, b.Order, b.Type)
	command := c.copyOf(cl.CommandCopyImage, source, pixels(source, from, size), destination, pixels(destination, to, size))
	c.enqueue(q, order, false, command, source, destination)
}

// packedIn returns where a buffer holds the pixels of an image's region, with no gaps.
func packedIn(buffer *core.Memory, offset uint64, image *core.Memory, r core.Region) core.Region {
	need(image.Type != cl.MemObjectImage1DBuffer || image.Parent != buffer, cl.InvalidMemObject, "the image is made from the buffer")
	return core.Packed(rangeOf(buffer, offset, uint64(r.Volume())).Offset, r.Size)
}

func (c *call) enqueueCopyImageToBuffer(q *core.Queue, image, buffer *core.Memory, origin, size triple, offset uint64, order ordering) {
	from := pixels(image, origin, size)
	c.enqueue(q, order, false, c.Copy(cl.CommandCopyImageToBuffer, buffer, packedIn(buffer, offset, image, from), image, from), image, buffer)
}

func (c *call) enqueueCopyBufferToImage(q *core.Queue, buffer, image *core.Memory, offset uint64, origin, size triple, order ordering) {
	to := pixels(image, origin, size)
	c.enqueue(q, order, false, c.Copy(cl.CommandCopyBufferToImage, image, to, buffer, packedIn(buffer, offset, image, to)), image, buffer)
}

func (c *call) enqueueFillImage(q *core.Queue, m *core.Memory, colour pointer[uint32], origin, size triple, order ordering) {
	to, im := pixels(m, origin, size), m.Image
	need(colour != 0, cl.InvalidValue, "fill_color is null")
	var texel [4]uint32
	if im.Order == picture.Depth {
		texel[0] = colour.get()
	} else {
		copy(texel[:], colour.slice(4))
	}
	pixel := picture.Image{Shape: im.Shape, Order: im.Order, Type: im.Type, Width: 1, Height: 1, Depth: 1, Layers: 1, Data: make([]byte, im.PixelSize())}
	for _, kind := range []types.Kind{types.Float, types.Int, types.UInt} {
		if im.Accepts(kind) {
			pixel.Write(kind, [4]int32{}, texel)
		}
	}
	c.enqueue(q, order, false, c.Fill(cl.CommandFillImage, m, to, pixel.Data), m)
}

func (c *call) enqueueMapImage(q *core.Queue, m *core.Memory, blocking bool, flags uint64, origin, size triple, rowPitch, slicePitch pointer[uint64], order ordering) uintptr {
	r := pixels(m, origin, size)
	need(rowPitch != 0, cl.InvalidValue, "image_row_pitch is null")
	need(slicePitch != 0 || !hasSlices(m.Image), cl.InvalidValue, "image_slice_pitch is null")
	row, slice := m.Image.Pitches()
	if !hasSlices(m.Image) {
		slice = 0
	}
	rowPitch.setIfGiven(uint64(row))
	slicePitch.setIfGiven(uint64(slice))
	return c.mapRegion(cl.CommandMapImage, q, m, blocking, flags, r, order)
}
