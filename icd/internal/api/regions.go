package api

import (
	"cmp"
	"math/bits"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// triple is an origin or a region.
type triple = pointer[[3]uint64]

// pitches is the bytes from one row, and from one slice, to the next. Zero means no gap.
type pitches struct{ Row, Slice uint64 }

func read(p triple, name string) [3]uint64 {
	need(p != 0, cl.InvalidValue, "%s is null", name)
	return p.get()
}

// times multiplies sizes, and fails the call if no memory could be that large.
func times(a, b uint64) uint64 {
	high, product := bits.Mul64(a, b)
	if high != 0 || product > maxBytes {
		fail(cl.InvalidValue, "%d times %d bytes is more than any memory has", a, b)
	}
	return product
}

// within returns a range of a memory object's bytes, which may be empty.
func within(m *core.Memory, offset, size uint64) core.Region {
	if offset > uint64(m.Size) || size > uint64(m.Size)-offset {
		fail(cl.InvalidValue, "%d bytes at offset %d are no part of %v", size, offset, m)
	}
	return core.Linear(int64(offset), int64(size))
}

// box lays out a region whose first size, like its first coordinate, counts bytes.
func box(origin, size [3]uint64, p pitches) core.Region {
	need(size[0] > 0 && size[1] > 0 && size[2] > 0, cl.InvalidValue, "region is %v, and no size may be 0", size)
	row := cmp.Or(p.Row, size[0])
	need(row >= size[0], cl.InvalidValue, "the row pitch is %d, and a row has %d bytes", row, size[0])
	slice := cmp.Or(p.Slice, times(row, size[1]))
	need(slice >= times(row, size[1]), cl.InvalidValue, "the slice pitch is %d, and a slice has %d bytes", slice, row*size[1])
	times(slice, size[2])
	return core.Region{
		Offset: int64(times(origin[0], 1) + times(origin[1], row) + times(origin[2], slice)),
		Size:   [3]int64{int64(size[0]), int64(size[1]), int64(size[2])}, RowPitch: int64(row), SlicePitch: int64(slice),
	}
}

// rectangle is box for the functions on rectangles of buffers, where a slice is whole rows.
func rectangle(origin, size triple, p pitches) core.Region {
	r := box(read(origin, "an origin"), read(size, "region"), p)
	need(r.SlicePitch%r.RowPitch == 0, cl.InvalidValue, "the slice pitch %d is no multiple of the row pitch %d", r.SlicePitch, r.RowPitch)
	return r
}

func rectangleOf(m *core.Memory, origin, size triple, p pitches) core.Region {
	needBuffer(m)
	r := rectangle(origin, size, p)
	need(r.End() <= m.Size, cl.InvalidValue, "the region ends at offset %d of %v", r.End(), m)
	return r
}

// hostRegion gives the host's memory from the start of the region on.
func hostRegion(p pointer[byte], r core.Region) core.Host {
	need(p != 0, cl.InvalidValue, "ptr is null")
	start := p.at(int(r.Offset))
	r.Offset = 0
	return core.Host{Bytes: start.slice(uint64(r.End())), Region: r}
}

func linearHost(p pointer[byte], size uint64) core.Host {
	return hostRegion(p, core.Linear(0, int64(times(size, 1))))
}
