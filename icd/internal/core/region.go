package core

import "iter"

// Span is the bytes from Start up to End.
type Span struct{ Start, End int64 }

func (s Span) overlap(other Span) (Span, bool) {
	common := Span{max(s.Start, other.Start), min(s.End, other.End)}
	return common, common.Start < common.End
}

// Region is a box of bytes: rows of Size[0], Size[1] of them to a slice, and Size[2] slices. Rows do not overlap.
type Region struct {
	Offset               int64
	Size                 [3]int64
	RowPitch, SlicePitch int64
}

// Linear returns a region of one row.
func Linear(offset, size int64) Region { return Packed(offset, [3]int64{size, 1, 1}) }

// Packed returns a region with no gaps.
func Packed(offset int64, size [3]int64) Region {
	return Region{Offset: offset, Size: size, RowPitch: size[0], SlicePitch: size[0] * size[1]}
}

// Volume counts the region's own bytes.
func (r Region) Volume() int64 { return r.Size[0] * r.Size[1] * r.Size[2] }

// End returns the offset after the region's last byte.
func (r Region) End() int64 { return r.row(r.Size[1]-1, r.Size[2]-1) + r.Size[0] }

func (r Region) row(y, z int64) int64 { return r.Offset + y*r.RowPitch + z*r.SlicePitch }

func (r Region) hull() Span { return Span{r.Offset, r.End()} }

func (r Region) shifted(by int64) Region {
	r.Offset += by
	return r
}

// run is a stretch of bytes that has no gap in either of two regions.
type run struct{ to, from, size int64 }

// runs pairs the bytes of two regions of one size.
func runs(to, from Region) iter.Seq[run] {
	return func(yield func(run) bool) {
		size := to.Volume()
		if size == 0 {
			return
		}
		if to.End()-to.Offset == size && from.End()-from.Offset == size {
			yield(run{to.Offset, from.Offset, size})
			return
		}
		for z := range to.Size[2] {
			for y := range to.Size[1] {
				if !yield(run{to.row(y, z), from.row(y, z), to.Size[0]}) {
					return
				}
			}
		}
	}
}

func (r Region) spans() (spans []Span) {
	for run := range runs(r, r) {
		spans = append(spans, Span{run.to, run.to + run.size})
	}
	return spans
}

// Access is the bytes of an allocation that a command reads, or that it writes.
type Access struct {
	// Memory is the object that they are reached through. Offsets count from the start of its allocation.
	Memory *Memory
	Writes bool
	// Spans is in order, and not empty. If it is nil, the bytes are those of region.
	Spans  []Span
	region Region
}

func (m *Memory) access(r Region, writes bool) Access {
	return Access{Memory: m, Writes: writes, region: r.shifted(m.Offset)}
}

func (a Access) hull() Span {
	if a.Spans == nil {
		return a.region.hull()
	}
	return Span{a.Spans[0].Start, a.Spans[len(a.Spans)-1].End}
}

func (a Access) spans() []Span {
	if a.Spans == nil {
		return a.region.spans()
	}
	return a.Spans
}

// conflict returns the first bytes that two accesses to one allocation share, if either writes.
func (a Access) conflict(b Access) (Span, bool) {
	if _, near := a.hull().overlap(b.hull()); !near || !a.Writes && !b.Writes {
		return Span{}, false
	}
	for these, those := a.spans(), b.spans(); len(these) > 0 && len(those) > 0; {
		if common, found := these[0].overlap(those[0]); found {
			return common, true
		}
		if these[0].End < those[0].End {
			these = these[1:]
		} else {
			those = those[1:]
		}
	}
	return Span{}, false
}

// Overlap reports whether regions of two memory objects share a byte.
func Overlap(a *Memory, inA Region, b *Memory, inB Region) bool {
	if a.allocation != b.allocation {
		return false
	}
	_, found := a.access(inA, true).conflict(b.access(inB, true))
	return found
}
