package exec

import (
	"math/bits"

	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// These move one lane's elements. They serve every access, and report the faulty ones.

// read returns one element of a lane, zero-extended.
func (w *worker) read(m *segment, bytes []byte, lane int, offset uint64, size int) uint64 {
	if m.sharing == compile.PerWorkItem && int(offset&3)+size > 4 {
		half := size / 2
		return w.read(m, bytes, lane, offset, half) | w.read(m, bytes, lane, offset+uint64(half), half)<<(8*half)
	}
	return lanes.Element(bytes[w.index(m, lane, offset):], size)
}

func (w *worker) write(m *segment, bytes []byte, lane int, offset uint64, size int, value uint64) {
	if m.sharing == compile.PerWorkItem && int(offset&3)+size > 4 {
		half := size / 2
		w.write(m, bytes, lane, offset, half, value)
		w.write(m, bytes, lane, offset+uint64(half), half, value>>(8*half))
		return
	}
	lanes.SetElement(bytes[w.index(m, lane, offset):], size, value)
}

// originAt returns that of an element's lowest uninitialized byte.
func (w *worker) originAt(m *segment, lane int, offset, shadow uint64) uint64 {
	if shadow == 0 || m.origins == nil {
		return uint64(m.object.Origin)
	}
	return uint64(m.origins[w.index(m, lane, offset+uint64(bits.TrailingZeros64(shadow)/8))] ^ uint16(m.object.Origin))
}

func (w *worker) setOrigin(m *segment, lane int, offset uint64, size int, origin uint64) {
	m.hasOtherOrigins = true
	for at := offset; at < offset+uint64(size); at++ {
		m.origins[w.index(m, lane, at)] = uint16(origin) ^ uint16(m.object.Origin)
	}
}

func (a *access) loadEach() {
	for _, to := range a.dst {
		to.vary()
	}
	for lane := range a.w.active.all() {
		m := a.admit(lane, a.extent, a.needs)
		if m == nil && a.w.IsTolerant {
			a.loadLane(a.overhung(lane), lane)
			continue
		}
		a.loadLane(m, lane)
		a.mark(m, lane, reading)
		if m != nil && a.watches(m) {
			a.watch(m, lane, a.asRace(race.Read), nil)
		}
	}
}

// overhung returns the memory whose bounds are all that is wrong with a lane's access, or nil.
func (a *access) overhung(lane int) *segment {
	m, alive := a.memoryOf(lane)
	if cause, _ := a.faultOf(m, alive, lane, a.extent, a.needs); cause != job.OutsideObject {
		return nil
	}
	return m
}

func (a *access) storeEach() {
	for lane := range a.w.active.all() {
		if m := a.admit(lane, a.extent, a.needs); m != nil && !a.w.halted {
			if a.watches(m) {
				a.watchWrite(m, lane)
			}
			a.storeLane(m, lane)
			a.mark(m, lane, writing)
		}
	}
}

// loadLane gives a clean zero for each element that is not in m, which may be nil.
func (a *access) loadLane(m *segment, lane int) {
	w, size := a.w, a.size
	for i := range a.lanes {
		var parts [3]uint64
		if offset := a.offset(m, lane) + uint64(i*size); m != nil && offset < m.size && uint64(size) <= m.size-offset {
			parts[0] = w.read(m, m.data, lane, offset, size)
			if m.shadow != nil {
				parts[1] = w.read(m, m.shadow, lane, offset, size)
				parts[2] = w.originAt(m, lane, offset, parts[1])
			}
			if lane == w.traced && m.shadow != nil {
				w.trace(a.s.Site, "look up %d bytes at offset %d of '%s': %#0*x", size, offset, m.object.Name, 2*size, parts[1])
			}
		}
		for k := 0; k*a.lanes < len(a.dst); k++ {
			a.dst[k*a.lanes+i].put(lane, parts[k])
		}
	}
}

func (a *access) storeLane(m *segment, lane int) {
	w, size := a.w, a.size
	for i := range a.lanes {
		offset := a.offset(m, lane) + uint64(i*size)
		w.write(m, m.data, lane, offset, size, a.args[i].get(lane))
		if m.shadow == nil {
			continue
		}
		var shadow uint64
		if len(a.args) > a.lanes && m.sharing != compile.PerLaunch {
			shadow = a.args[a.lanes+i].get(lane)
		}
		w.write(m, m.shadow, lane, offset, size, shadow)
		if shadow != 0 {
			m.cleanUpTo = min(m.cleanUpTo, w.index(m, lane, offset))
			if m.origins != nil {
				w.setOrigin(m, lane, offset, size, a.args[2*a.lanes+i].get(lane))
			}
		}
		if lane == w.traced {
			action := map[bool]string{true: "poison", false: "unpoison"}[shadow != 0]
			w.trace(a.s.Site, "%s %d bytes at offset %d of '%s': %#0*x", action, size, offset, m.object.Name, 2*size, shadow)
		}
	}
}
