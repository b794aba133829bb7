package engine

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/numeric"
	"github.com/clvalidate/clvalidate/internal/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// addressing is what turns offsets into places in a memory's slices, for all lanes at once.
type addressing struct {
	// spare holds a temporary, the places, zero, each lane's place in a row, and each lane's group.
	spare            []register
	groupOf          []uint32
	narrow, mul, add lanes.Func
}

const (
	spareTemporary = iota
	sparePlaces
	spareZero
	spareColumn
	spareGroup
	spares
)

func (w *worker) initAddressing() {
	mul, _ := lanes.Lookup("mul", types.UInt)
	add, _ := lanes.Lookup("add", types.UInt)
	w.addressing = addressing{
		spare: w.newRegisters(spares), mul: mul.Run, add: add.Run,
		narrow: lanes.Convert(types.ULong, types.UInt, numeric.DefaultRounding, false).Run,
	}
	w.groupOf = unsafe.Slice((*uint32)(w.spare[spareGroup].lanes), w.width)
	for lane := range w.lanes {
		w.spare[spareColumn].put(lane, uint64(4*lane))
		w.groupOf[lane] = uint32(lane / w.groupSize)
	}
}

// isOneCopy reports whether all lanes see the same bytes of m.
func (w *worker) isOneCopy(m *memory) bool {
	return m.sharing == perLaunch || m.sharing == perWorkGroup && w.groups == 1
}

// places returns the index of each active lane's word at an offset, and the distance to the next word.
func (w *worker) places(m *memory, offset *register) (places unsafe.Pointer, next int) {
	w.fill(offset)
	result, factor := w.spare[sparePlaces].at(w.first), &w.spare[spareTemporary]
	w.narrow(result, offset.at(w.first), nil, nil, w.span)
	scale := func(x unsafe.Pointer, by int, dst unsafe.Pointer) {
		factor.wide, factor.state = false, varying
		lanes.Fill32(factor.lanes, uint32(by), w.span)
		w.mul(dst, x, factor.lanes, nil, w.span)
	}
	switch next = 4; {
	case m.sharing == perWorkItem:
		scale(result, w.width, result)
		w.add(result, result, w.spare[spareColumn].at(w.first), nil, w.span)
		next = 4 * w.width
	case !w.isOneCopy(m):
		scale(w.spare[spareGroup].at(w.first), m.stride, factor.lanes)
		w.add(result, result, factor.lanes, nil, w.span)
	}
	return w.spare[sparePlaces].lanes, next
}

// read returns one element of a lane, zero-extended.
func (w *worker) read(m *memory, bytes []byte, lane int, offset uint64, size int) (value uint64) {
	if m.sharing == perWorkItem && int(offset&3)+size > 4 {
		half := size / 2
		return w.read(m, bytes, lane, offset, half) | w.read(m, bytes, lane, offset+uint64(half), half)<<(8*half)
	}
	switch at := w.index(m, lane, offset); size {
	case 1:
		return uint64(bytes[at])
	case 2:
		return uint64(binary.LittleEndian.Uint16(bytes[at:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(bytes[at:]))
	default:
		return binary.LittleEndian.Uint64(bytes[at:])
	}
}

func (w *worker) write(m *memory, bytes []byte, lane int, offset uint64, size int, value uint64) {
	if m.sharing == perWorkItem && int(offset&3)+size > 4 {
		half := size / 2
		w.write(m, bytes, lane, offset, half, value)
		w.write(m, bytes, lane, offset+uint64(half), half, value>>(8*half))
		return
	}
	switch at := w.index(m, lane, offset); size {
	case 1:
		bytes[at] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(bytes[at:], uint16(value))
	case 4:
		binary.LittleEndian.PutUint32(bytes[at:], uint32(value))
	default:
		binary.LittleEndian.PutUint64(bytes[at:], value)
	}
}

func (a *access) isWords() bool { return a.kind.Size() == 4 && a.Align >= 4 }

// row returns the word of every lane at a uniform offset in a private object.
func (a *access) row(bytes []byte, element int) []byte {
	size := 4 * a.w.width
	return bytes[(int(a.offset.get(0))/4+element)*size:][:size]
}

// gather reads the value or its shadow, for lanes that have all passed.
func (a *access) gather(m *memory, bytes []byte, dst []target, kind types.Kind) {
	w, size := a.w, a.kind.Size()
	if a.offset.isUniform() && w.isOneCopy(m) {
		for i, to := range dst {
			to.setUniform(kind.Wrap(w.read(m, bytes, 0, a.offset.get(0)+uint64(i*size), size)))
		}
		return
	}
	for _, to := range dst {
		to.vary()
	}
	switch {
	case !a.isWords():
		for i, to := range dst {
			for lane := range w.active.all() {
				to.put(lane, kind.Wrap(w.read(m, bytes, lane, a.offset.get(lane)+uint64(i*size), size)))
			}
		}
	case a.offset.isUniform() && m.sharing == perWorkItem:
		for i, to := range dst {
			copy(unsafe.Slice((*byte)(to.at(w.first)), 4*w.span), a.row(bytes, i)[4*w.first:])
		}
	default:
		places, next := w.places(m, a.offset)
		for i, to := range dst {
			mustBeInside(lanes.Gather32(to.lanes, bytes[i*next:], places, w.active))
		}
	}
}

// scatter is the reverse of gather.
func (a *access) scatter(m *memory, bytes []byte, element func(int) *register) {
	w, size := a.w, a.kind.Size()
	switch {
	case !a.isWords() || w.count == 1:
		for lane := range w.active.all() {
			for i := range a.lanes {
				w.write(m, bytes, lane, a.offset.get(lane)+uint64(i*size), size, element(i).get(lane))
			}
		}
	case a.offset.isUniform() && m.sharing == perWorkItem:
		for i := range a.lanes {
			w.fill(element(i))
			lanes.Blend32(unsafe.Pointer(&a.row(bytes, i)[0]), element(i).lanes, w.active)
		}
	default:
		places, next := w.places(m, a.offset)
		for i := range a.lanes {
			w.fill(element(i))
			mustBeInside(lanes.Scatter32(bytes[i*next:], places, element(i).lanes, w.active))
		}
	}
}

func mustBeInside(isInside bool) {
	if !isInside {
		panic("an access that was proved safe is not")
	}
}

func (a *access) load() {
	w, n := a.w, a.lanes
	if m := a.allPass(); m != nil {
		a.gather(m, m.data, a.dst[:n], a.kind)
		if m.region != nil {
			for lane := range w.active.all() {
				a.watch(m, lane, a.asRace(race.Read), nil)
			}
		}
		if len(a.dst) == n || a.gatherShadow(m) {
			return
		}
	}
	for _, to := range a.dst {
		to.vary()
	}
	for lane := range w.active.all() {
		m := a.admit(lane, uint64(a.Size))
		if a.loadLane(m, lane); m != nil && m.region != nil {
			a.watch(m, lane, a.asRace(race.Read), nil)
		}
	}
}

// gatherShadow reports false if origins must be found lane by lane.
func (a *access) gatherShadow(m *memory) bool {
	shadows, origins := a.dst[a.lanes:2*a.lanes], a.dst[2*a.lanes:]
	isClean := m.isClean()
	if !isClean {
		a.gather(m, m.shadow, shadows, a.kind.Unsigned())
	}
	for _, shadow := range shadows {
		if isClean || !a.w.anyNonZero(shadow.register) {
			shadow.setUniform(0)
		} else if len(origins) > 0 && m.origins != nil {
			return false
		}
	}
	for _, origin := range origins {
		origin.setUniform(uint64(m.object.Origin))
	}
	return true
}

// loadLane gives a clean zero where m is nil.
func (a *access) loadLane(m *memory, lane int) {
	w, size := a.w, a.kind.Size()
	for i := range a.lanes {
		var parts [3]uint64
		if offset := a.offset.get(lane) + uint64(i*size); m != nil {
			parts[0] = a.kind.Wrap(w.read(m, m.data, lane, offset, size))
			if m.shadow != nil {
				parts[1], parts[2] = w.read(m, m.shadow, lane, offset, size), uint64(m.object.Origin)
			}
			if parts[1] != 0 && m.origins != nil {
				parts[2] = uint64(m.origins[w.index(m, lane, offset+uint64(bits.TrailingZeros64(parts[1])/8))])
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

func (a *access) store() {
	w := a.w
	m := a.allPass()
	for _, shadow := range a.args[a.lanes:min(2*a.lanes, len(a.args))] {
		if m != nil && m.sharing != perLaunch && w.anyNonZero(shadow) {
			m = nil
		}
	}
	if m == nil {
		for lane := range w.active.all() {
			if m := a.admit(lane, uint64(a.Size)); m != nil && !w.halted {
				a.storeLane(m, lane)
			}
		}
		return
	}
	if m.region != nil {
		for lane := range w.active.all() {
			a.storeLane(m, lane)
		}
		return
	}
	a.scatter(m, m.data, func(i int) *register { return a.args[i] })
	if !m.isClean() {
		a.scatter(m, m.shadow, func(int) *register { return &w.spare[spareZero] })
	}
}

func (a *access) storeLane(m *memory, lane int) {
	w, size := a.w, a.kind.Size()
	if m.region != nil {
		a.watch(m, lane, a.asRace(race.Write), func(i int) uint64 { return a.args[i].get(lane) })
	}
	for i := range a.lanes {
		offset := a.offset.get(lane) + uint64(i*size)
		w.write(m, m.data, lane, offset, size, a.args[i].get(lane))
		if m.shadow == nil {
			continue
		}
		var shadow uint64
		if len(a.args) > a.lanes && m.sharing != perLaunch {
			shadow = a.args[a.lanes+i].get(lane)
		}
		w.write(m, m.shadow, lane, offset, size, shadow)
		if shadow != 0 {
			m.cleanUpTo = min(m.cleanUpTo, w.index(m, lane, offset))
			for at := offset; m.origins != nil && at < offset+uint64(size); at++ {
				m.origins[w.index(m, lane, at)] = uint16(a.args[2*a.lanes+i].get(lane))
			}
		}
		if lane == w.traced {
			action := map[bool]string{true: "poison", false: "unpoison"}[shadow != 0]
			w.trace(a.s.Site, "%s %d bytes at offset %d of '%s': %#0*x", action, size, offset, m.object.Name, 2*size, shadow)
		}
	}
}
