package engine

import (
	"math"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// access is a statement that reaches memory, bound to a worker. It has two ways to run:
// for all active lanes at once when each is certain to pass every check, and lane by lane.
type access struct {
	*ir.Access
	w      *worker
	s      *ir.Stmt
	memory *memory // nil if the handle says which

	handle, offset *register
	indices, args  []*register
	dst            []target
	// The value has so many lanes of this kind, and its shadow and origin follow it in args or dst.
	kind  types.Kind
	lanes int
}

func (w *worker) newAccess(s *ir.Stmt, dst []target, src []*register) *access {
	bounds := len(s.Access.Bounds)
	a := &access{Access: s.Access, w: w, s: s, handle: src[0], offset: src[1], indices: src[2 : 2+bounds], args: src[2+bounds:], dst: dst}
	if a.Object != nil {
		a.memory = w.memories[a.Object.ID]
	}
	if s.Kind == ir.Store || len(s.Dst) > 0 {
		a.kind, a.lanes = accessedType(s).Scalar(), accessedType(s).Lanes()
	}
	return a
}

func accessedType(s *ir.Stmt) *types.Type {
	if s.Kind == ir.Store {
		return s.Args[0].Type
	}
	return s.Dst[0].Type
}

// memoryOf returns what a lane points into, or nil, and whether that object is still alive.
func (a *access) memoryOf(lane int) (m *memory, alive bool) {
	if a.Object != nil {
		return a.memory, true
	}
	handle := a.handle.get(lane)
	id := int(handle % (1 << ir.ObjectBits))
	if id >= len(a.w.memories) {
		return nil, false
	}
	switch m = a.w.memories[id]; {
	case m == nil || !a.Space.Contains(m.object.Space) || !m.object.Dynamic:
		return nil, false
	case m.handle != nil:
		return m, m.handle.get(lane) == handle
	case handle != uint64(id):
		return nil, false
	}
	return m, true
}

func (a *access) forbids(m *memory) bool {
	reads := !a.Write || a.s.Kind == ir.Atomic && a.s.Name != "store"
	return m.readOnly && a.Write || m.writeOnly && reads
}

// allPass returns the one object that every active lane may access, or nil.
func (a *access) allPass() *memory {
	w, m := a.w, a.memory
	if a.Object == nil {
		var alive bool
		if m, alive = a.memoryOf(w.active.first()); !alive || !w.isAlike(a.handle) || m.handle != nil && !w.isAlike(m.handle) {
			return nil
		}
	}
	if m == nil || m.poison != nil || m.size < uint64(a.Size) || a.forbids(m) || w.traced >= 0 {
		return nil
	}
	for i, index := range a.indices {
		if w.anyAtLeast(index, uint64(a.Bounds[i].Len)) {
			return nil
		}
	}
	if !a.Inside && w.anyAtLeast(a.offset, m.size-uint64(a.Size)+1) {
		return nil
	}
	if !a.Aligned {
		for lane := range w.active.all() {
			if a.isMisaligned(a.offset.get(lane)) {
				return nil
			}
			if a.offset.isUniform() {
				break
			}
		}
	}
	return m
}

func (a *access) isMisaligned(offset uint64) bool {
	return (offset-uint64(a.Skew))&uint64(a.Align-1) != 0
}

func (w *worker) anyAtLeast(r *register, limit uint64) bool {
	if r.isUniform() {
		return r.get(0) >= limit
	}
	return lanes.AnyAtLeast64(r.lanes, limit, w.active)
}

// isAlike reports whether the active lanes of r are equal.
func (w *worker) isAlike(r *register) bool {
	if r.isUniform() {
		return true
	}
	first := r.get(w.active.first())
	for lane := range w.active.all() {
		if r.get(lane) != first {
			return false
		}
	}
	return true
}

// admit returns the memory in which a lane may access size bytes. Otherwise it reports why not, and returns nil.
func (a *access) admit(lane int, size uint64) *memory {
	m, alive := a.memoryOf(lane)
	offset := a.offset.get(lane)
	fault := job.Fault{Offset: int64(offset), Size: int64(min(size, math.MaxInt64)), Align: a.Align}
	a.w.spent += 4
	outside := a.outsideArray(lane)
	switch {
	case m == nil || m.null:
		fault.Cause = job.NoObject
		if a.Object == nil {
			fault.Offset += int64(a.handle.get(lane) << ir.OffsetBits)
		}
	case !alive:
		fault.Cause = job.Dangling
	case outside >= 0:
		fault.Cause, fault.Index, fault.Length = job.OutsideArray, int64(a.indices[outside].get(lane)), a.Bounds[outside].Len
	case size > m.size || offset > m.size-size:
		fault.Cause = job.OutsideObject
	case a.isMisaligned(offset):
		fault.Cause = job.Misaligned
	case a.forbids(m):
		fault.Cause = job.AccessMode
	case !a.Covered && a.w.findPoison(m, lane, offset, a.touched(size)) != notPoisoned:
		fault.Cause = job.Poisoned
	default:
		return m
	}
	if f := a.w.report(fault.Cause, a.s.Site, lane); f != nil {
		fault.Site, fault.Item, fault.Stack = f.Site, f.Item, f.Stack
		if *f = fault; m != nil {
			f.Object, f.ObjectSize = m.object, int64(m.size)
		}
	}
	return nil
}

// touched leaves the fourth lane of a 3-vector out of an access's size.
func (a *access) touched(size uint64) uint64 {
	if a.lanes == 3 {
		return uint64(3 * a.kind.Size())
	}
	return size
}

func (a *access) outsideArray(lane int) int {
	for i, index := range a.indices {
		if index.get(lane) >= uint64(a.Bounds[i].Len) {
			return i
		}
	}
	return -1
}

func (a *access) probe() {
	size, verdict := a.args[0], a.dst[0]
	if size.isUniform() && size.get(0) <= maxObject {
		whole := *a
		sized := *a.Access
		sized.Size, whole.Access = int64(size.get(0)), &sized
		if whole.allPass() != nil {
			verdict.setUniform(1)
			return
		}
	}
	verdict.vary()
	for lane := range a.w.active.all() {
		if verdict.put(lane, 1); size.get(lane) != 0 && a.admit(lane, size.get(lane)) == nil {
			verdict.put(lane, 0)
		}
	}
}

const notPoisoned = math.MaxUint64

// findPoison counts the bytes of a range before its first poisoned one. Bytes outside the object have no poison.
func (w *worker) findPoison(m *memory, lane int, offset, size uint64) uint64 {
	if m.poison != nil {
		from, to := clip(offset, size, m.size)
		w.spent += to - from
		for at := from; at < to; at++ {
			if m.poison[w.index(m, lane, at)] != 0 {
				return at - offset
			}
		}
	}
	return notPoisoned
}

// clip returns the part of a range that lies inside an object.
func clip(offset, size, objectSize uint64) (from, to uint64) {
	if int64(offset) < 0 {
		offset, size = 0, size-min(size, -offset)
	}
	from = min(offset, objectSize)
	return from, from + min(size, objectSize-from)
}

// poison runs a hook of the address sanitizer, which is no access.
func (a *access) poison() {
	w := a.w
	if a.s.Name == ir.FindPoison {
		a.dst[0].vary()
	}
	for lane := range w.active.all() {
		m, alive := a.memoryOf(lane)
		offset, size := a.offset.get(lane), a.args[0].get(lane)
		switch {
		case a.s.Name == ir.FindPoison && alive:
			a.dst[0].put(lane, w.findPoison(m, lane, offset, size))
		case a.s.Name == ir.FindPoison:
			a.dst[0].put(lane, notPoisoned)
		case alive:
			var mark byte
			if a.s.Name == ir.PoisonRegion {
				mark = 1
			}
			from, to := clip(offset, size, m.size)
			for at := from; at < to; at++ {
				m.poison[w.index(m, lane, at)] = mark
			}
			if w.spent += to - from; lane == w.traced {
				w.trace(a.s.Site, "%s %d bytes at offset %d of '%s' for the address sanitizer", a.s.Name, to-from, from, m.object.Name)
			}
		}
	}
}
