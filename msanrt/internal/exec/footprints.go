package exec

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

// footprint has a bit for each byte that was read, and one for each that was written. Workers share it.
type footprint struct{ read, written bitmap }

type bitmap []atomic.Uint64

func newFootprint(size uint64) *footprint {
	return &footprint{make(bitmap, size/64+1), make(bitmap, size/64+1)}
}

func (f *footprint) mark(how mode, offset, size uint64) {
	if how&reading != 0 {
		f.read.set(offset, size)
	}
	if how&writing != 0 {
		f.written.set(offset, size)
	}
}

func (b bitmap) set(at, count uint64) {
	for end := at + count; at < end; {
		part := min(64-at%64, end-at)
		if word, set := &b[at/64], uint64(math.MaxUint64)>>(64-part)<<(at%64); word.Load()&set != set {
			word.Or(set)
		}
		at += part
	}
}

func (b bitmap) ranges() (all []job.Range) {
	for i := range b {
		for first, count := range (mask{b[i].Load()}).runs(64) {
			all = job.Extend(all, int64(64*i+first), int64(64*i+first+count))
		}
	}
	return all
}

func (a *access) mark(m *segment, lane int, how mode) {
	if m != nil && m.footprint != nil {
		m.footprint.mark(how, a.offset(m, lane), uint64(a.lanes*a.size))
	}
}

// markAll marks the places that locate has found, joining those of neighbouring lanes.
func (a *access) markAll(m *segment) {
	w, size := a.w, uint64(a.lanes*a.size)
	offsets := unsafe.Slice((*uint32)(w.offsets), w.width)
	var start, end uint64
	add := func(lane int, size uint64) {
		at := uint64(w.base) + uint64(offsets[lane])
		if at < start || at > end {
			m.footprint.mark(a.needs, start, end-start)
			start, end = at, at
		}
		end = max(end, at+size)
	}
	for i, word := range w.active {
		if word == math.MaxUint64 && isStrided((*[64]uint32)(offsets[64*i:]), uint32(size)) {
			add(64*i, 64*size)
			continue
		}
		for ; word != 0; word &= word - 1 {
			add(64*i+bits.TrailingZeros64(word), size)
		}
	}
	m.footprint.mark(a.needs, start, end-start)
}

// isStrided compares two lanes at a time.
func isStrided(offsets *[64]uint32, stride uint32) bool {
	if offsets[63] != offsets[0]+63*stride {
		return false
	}
	var differences uint64
	pair, step := uint64(offsets[0])|uint64(offsets[0]+stride)<<32, uint64(2*stride)*(1<<32+1)
	for i := 0; i < 64; i, pair = i+2, pair+step {
		differences |= pair ^ (uint64(offsets[i]) | uint64(offsets[i+1])<<32)
	}
	return differences == 0
}

func (r *run) footprints() (all []job.Footprint) {
	add := func(m *segment) {
		if m.footprint != nil {
			all = append(all, job.Footprint{Arg: r.Kernel.IndexOf(m.object), View: m.view, Read: m.footprint.read.ranges(), Written: m.footprint.written.ranges()})
		}
	}
	for i := range r.shared {
		add(&r.shared[i])
	}
	for i, m := range r.images {
		if m.footprint != nil {
			all = append(all, job.Footprint{Arg: i, View: m.view, Read: m.footprint.read.ranges(), Written: m.footprint.written.ranges()})
		}
	}
	for _, m := range r.reached {
		add(m)
	}
	return all
}
