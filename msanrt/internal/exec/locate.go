package exec

import (
	"math"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// Terms within ±termReach and a base within ±baseReach add up without overflow in 32 bits.
// An access with larger ones goes lane by lane.
const (
	termReach = 1 << 29
	baseReach = 1 << 30
)

// shape says how the offsets of an access lie.
type shape uint8

const (
	oneOffset shape = iota
	oneRow          // each lane has the same offset in its own copy of a private object
	scattered       // anywhere
)

// addressing is where the access under way goes: each active lane's first byte is at base plus its offset.
type addressing struct {
	shape   shape
	base    int
	offsets unsafe.Pointer

	spare []register
	// groupOf has each lane's group.
	groupOf []int
	loops   wordLoops
}

// The spare registers.
const (
	spareLow = iota
	spareHigh
	spareValue
	spareOffsets
	spareZero
	spareColumn // each lane's offset in a row
	spareWidth
	spares
)

// wordLoops take elements into and out of the words of private memory.
type wordLoops struct {
	interleave, join, lowWord, highWord lanes.Func
	// These are indexed by the size of an element that is less than a word.
	extract, insert [3]lanes.Func
	// differ is indexed by the size of a lane.
	differ [9]lanes.Func
}

func (w *worker) initAddressing() {
	loop := func(name string, kind types.Kind) lanes.Func {
		op, _ := lanes.Lookup(name, kind)
		return op.Run
	}
	w.spare, w.groupOf = w.newRegisters(spares), make([]int, w.lanes)
	w.loops = wordLoops{
		interleave: loop("interleave", types.UInt), join: loop("join_words", types.UInt),
		lowWord: loop("to_int", types.ULong), highWord: loop("high_word", types.ULong),
		extract: [...]lanes.Func{1: loop("to_uchar", types.UInt), 2: loop("to_ushort", types.UInt)},
		insert:  [...]lanes.Func{1: loop("low_byte", types.UInt), 2: loop("low_short", types.UInt)},
		differ:  [...]lanes.Func{4: loop("ne", types.UInt), 8: loop("ne", types.ULong)},
	}
	for lane := range w.lanes {
		w.spare[spareColumn].put(lane, uint64(4*lane))
		w.groupOf[lane] = lane / w.groupSize
	}
	lanes.Fill32(w.spare[spareWidth].lanes, uint32(w.width), w.width)
}

// operand is a number on a worker's registers.
type operand struct {
	*register
	extension compile.Extension
	bias      uint32
}

func (o *operand) value(lane int) uint64 {
	if o.isUniform() {
		lane = 0
	}
	switch o.extension {
	case compile.SignExtended:
		return uint64(int32(*(*uint32)(unsafe.Add(o.lanes, 4*lane)) + o.bias))
	case compile.ZeroExtended:
		return uint64(*(*uint32)(unsafe.Add(o.lanes, 4*lane)) + o.bias)
	}
	return *(*uint64)(unsafe.Add(o.lanes, 8*lane))
}

// scaled is a term on a worker's registers.
type scaled struct {
	operand
	scale, highest uint64
	// When it varies, it adds check's distance to start.
	check lanes.Term
	start uint64
}

func newScaled(t compile.Term, r *register, bounds []compile.Subscript) scaled {
	s := scaled{operand: operand{r, t.Extension, t.Bias}, scale: t.Scale, highest: math.MaxUint64}
	for _, bound := range bounds {
		if bound.IsTerm && bound.Number == t.Number {
			s.highest = min(s.highest, bound.Length-1)
		}
	}
	reach := termReach / max(min(t.Scale, -t.Scale), 1)
	low, high := -reach, min(reach, s.highest)
	if t.Extension == compile.ZeroExtended || s.highest != math.MaxUint64 {
		low = 0
	}
	s.start = low * t.Scale
	s.check = lanes.Term{Low: low - uint64(t.Bias), Range: uint32(high - low), Scale: uint32(t.Scale), IsWide: t.Extension == compile.Whole}
	return s
}

// locate finds the offsets of the value, and returns the one object in which every active lane may access it, or nil.
func (a *access) locate() *segment {
	m := a.locateBytes(a.extent)
	if m == nil || m.poison != nil && a.touchesPoison(m) {
		return nil
	}
	if m.footprint != nil && !a.mayOnlyRead() {
		a.markAll(m)
	}
	return m
}

// locateBytes does the same for so many bytes, but for poison.
func (a *access) locateBytes(size uint64) *segment {
	w, m := a.w, a.memory
	if a.Object == nil {
		m = a.commonMemory()
	}
	if m == nil || m.barred&a.needs != 0 || m.size < size || a.hasOtherBounds && a.anyOutsideArray() {
		return nil
	}
	offset, start, next := a.constant+m.start, uint64(0), &a.sum.First
	for i := range a.terms {
		t := &a.terms[i]
		if !t.isUniform() {
			*next, start = t.check, start+t.start
			next.Lanes, next = t.lanes, &a.sum.Second
		} else if value := t.value(0); value <= t.highest {
			offset += value * t.scale
		} else {
			return nil
		}
	}
	if next == &a.sum.First {
		if offset > m.size-size || (offset-a.skew)&a.misalignment != 0 {
			return nil
		}
		w.shape, w.base, w.offsets = m.uniformShape, int(offset), m.starts
		if m.sharing == compile.PerWorkItem {
			w.base = w.rowAt(offset)
			if offset&a.straddles != 0 {
				return nil
			}
		}
		return m
	}
	if a.terms[0].isUniform() || a.terms[len(a.terms)-1].isUniform() {
		a.sum.Second = lanes.Term{}
	}
	offset -= a.skew
	if offset+baseReach > 2*baseReach || m.size-size < a.skew || m.sharing == compile.PerWorkItem && !a.fitsWords {
		return nil
	}
	a.sum.Base, a.sum.Limit, a.sum.Extra = uint32(offset+start), uint32(min(m.size-size-a.skew, math.MaxInt32)), m.starts
	w.shape, w.base, w.offsets = scattered, int(a.skew), w.spare[spareOffsets].lanes
	if m.sharing != compile.PerWorkItem {
		if !lanes.Locate(w.offsets, &a.sum, w.active) {
			return nil
		}
		return m
	}
	a.sum.Extra = w.spare[spareZero].lanes
	if !lanes.Locate(w.offsets, &a.sum, w.active) {
		return nil
	}
	offsets := w.spare[spareOffsets].at(w.first)
	w.loops.interleave(offsets, offsets, w.spare[spareWidth].lanes, w.spare[spareColumn].at(w.first), w.span)
	w.base = w.rowAt(a.skew)
	return m
}

// rowAt returns where lane 0 has a byte of a private object.
func (w *worker) rowAt(offset uint64) int { return int(offset&^3)*w.width + int(offset&3) }

// commonMemory returns the living object that the handles of all active lanes name, or nil.
func (a *access) commonMemory() *segment {
	w := a.w
	m, alive := a.memoryOf(w.active.first())
	if !alive || !w.isAlike(a.handle) || m.handle != nil && !w.isAlike(m.handle) {
		return nil
	}
	return m
}

func (a *access) anyOutsideArray() bool {
	for i := range a.bounds {
		switch b := &a.bounds[i]; {
		case b.isTerm:
		case b.isUniform() && b.get(0) >= b.length, !b.isUniform() && lanes.AnyAtLeast64(b.lanes, b.length, a.w.active):
			return true
		}
	}
	return false
}

// isAlike reports whether the active lanes of a 32-bit register are equal.
func (w *worker) isAlike(r *register) bool {
	if r.isUniform() {
		return true
	}
	others := w.spare[spareLow].at(w.first)
	lanes.Fill32(others, uint32(r.get(w.active.first())), w.span)
	w.loops.differ[4](others, others, r.at(w.first), nil, w.span)
	return !lanes.AnyNonZero32(w.spare[spareLow].lanes, w.active)
}
