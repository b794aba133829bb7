package exec

import (
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
)

// atomicAccess is an access that applies an operation for one lane after another.
type atomicAccess struct {
	*access
	loop    atomicLoop
	combine func(old, x, y uint64) uint64
	// x and y are the first and the last operand.
	x, y *register
}

func newAtomic(a *access) *atomicAccess {
	loop, zero := atomicLoopOf(a.s.Atomic, a.kind), &a.w.spare[spareZero]
	t := &atomicAccess{a, loop, loop.onValues(), zero, zero}
	if len(a.args) > 0 {
		t.x, t.y = a.args[0], a.args[len(a.args)-1]
	}
	return t
}

func (a *atomicAccess) run() {
	w := a.w
	if a.Space != types.Local {
		memory.Atomics.Lock()
		defer memory.Atomics.Unlock()
	}
	w.spent += uint64(32 + 2*w.count)
	m := a.locate()
	if m == nil || !a.canRunTogether(m) || a.watches(m) && !a.watchAlike(m) {
		a.runEach()
		return
	}
	w.fill(a.x)
	w.fill(a.y)
	for _, to := range a.dst[1:] {
		to.setUniform(0)
	}
	a.dst[0].vary()
	if !a.loop(m.data[w.base:], atomicLanes{w.offsets, a.x.lanes, a.y.lanes, a.dst[0].lanes}, w.active) {
		w.turns += futileTurns
	}
}

func (a *atomicAccess) canRunTogether(m *segment) bool {
	return a.size >= 4 && m.sharing != compile.PerWorkItem && !a.w.followsAtomics() &&
		(m.footprint == nil || !a.mayOnlyRead()) && (m.isClean() || !a.readsUnset(m))
}

// mayOnlyRead reports whether it is a compare-and-swap, which does not write where it fails.
func (a *access) mayOnlyRead() bool {
	return a.s.Kind == ir.Atomic && a.s.Atomic == ir.AtomicCompareExchange
}

func (a *atomicAccess) readsUnset(m *segment) bool {
	shadow := target{&a.w.spare[spareValue], a.size == 8}
	a.w.gather(shadow, m, m.shadow, 0, a.size)
	return a.w.anyNonZero(shadow.register)
}

func (a *atomicAccess) runEach() {
	w, turns := a.w, uint64(futileTurns)
	for _, to := range a.dst {
		to.vary()
	}
	for lane := range w.active.all() {
		m, needs := a.admitAtomic(lane)
		a.loadLane(m, lane)
		if m == nil {
			continue
		}
		a.mark(m, lane, needs)
		old := a.dst[0].get(lane)
		updated := a.combine(old, a.x.get(lane), a.y.get(lane))
		if a.watches(m) || w.followsAtomics() {
			a.watchAtomic(m, lane, old, updated)
		}
		if a.Write && updated != old {
			turns = 0
		}
		if a.Write && !w.halted && (m.denied&writing == 0 || w.tolerates(m)) {
			w.write(m, m.data, lane, a.offset(m, lane), a.size, updated)
			if m.shadow != nil {
				w.write(m, m.shadow, lane, a.offset(m, lane), a.size, 0)
			}
		}
	}
	w.turns += turns
}

// admitAtomic also says what a lane needs.
func (a *atomicAccess) admitAtomic(lane int) (*segment, mode) {
	if a.mayOnlyRead() {
		m := a.admit(lane, a.extent, reading)
		if m == nil || a.w.read(m, m.data, lane, a.offset(m, lane), a.size) != a.x.get(lane) {
			return m, reading
		}
	}
	return a.admit(lane, a.extent, a.needs), a.needs
}
