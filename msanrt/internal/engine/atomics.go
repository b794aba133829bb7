package engine

import (
	"github.com/clvalidate/clvalidate/internal/types"
)

// atomic applies the operation for one lane after another.
func (a *access) atomic() {
	w, size := a.w, a.kind.Size()
	if a.Space != types.Local {
		w.atomics.Lock()
		defer w.atomics.Unlock()
	}
	for _, to := range a.dst {
		to.vary()
	}
	passed := a.allPass()
	isPlain := passed != nil && passed.isClean()
	if isPlain {
		for _, to := range a.dst[1:] {
			to.setUniform(0)
		}
	}
	combine, x, y := atomicOperation(a.s.Name, a.kind), a.offset, a.offset
	if len(a.args) > 0 {
		x, y = a.args[0], a.args[len(a.args)-1]
	}
	w.spent += uint64(2 * w.count)
	for lane := range w.active.all() {
		m, offset := passed, a.offset.get(lane)
		if isPlain {
			a.dst[0].put(lane, w.read(m, m.data, lane, offset, size))
		} else {
			m = a.admit(lane, uint64(size))
			a.loadLane(m, lane)
		}
		updated := combine(a.dst[0].get(lane), x.get(lane), y.get(lane))
		if m != nil && m.region != nil {
			a.watchAtomic(m, lane, a.dst[0].get(lane), updated)
		}
		if m == nil || !a.Write || w.halted {
			continue
		}
		w.write(m, m.data, lane, offset, size, updated)
		if !isPlain && m.shadow != nil {
			w.write(m, m.shadow, lane, offset, size, 0)
		}
	}
}

// atomicOperation returns what memory becomes, from its old value and the first and last operands.
func atomicOperation(name string, kind types.Kind) func(old, x, y uint64) uint64 {
	switch name {
	case "add":
		return func(old, x, _ uint64) uint64 { return old + x }
	case "sub":
		return func(old, x, _ uint64) uint64 { return old - x }
	case "and":
		return func(old, x, _ uint64) uint64 { return old & x }
	case "or":
		return func(old, x, _ uint64) uint64 { return old | x }
	case "xor":
		return func(old, x, _ uint64) uint64 { return old ^ x }
	case "min", "max":
		var sign uint64
		if kind.IsSigned() {
			sign = 1 << (kind.Bits() - 1)
		}
		if name == "min" {
			return func(old, x, _ uint64) uint64 { return min(old^sign, x^sign) ^ sign }
		}
		return func(old, x, _ uint64) uint64 { return max(old^sign, x^sign) ^ sign }
	case "cmpxchg":
		return func(old, expected, desired uint64) uint64 {
			if old == expected {
				return desired
			}
			return old
		}
	}
	return func(_, x, _ uint64) uint64 { return x }
}
