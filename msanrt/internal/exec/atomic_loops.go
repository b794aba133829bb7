package exec

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// atomicLanes points to the lanes of an atomic's offsets, its first and last operand, and its result.
type atomicLanes struct{ offsets, x, y, old unsafe.Pointer }

// atomicLoop applies an operation for one lane after another, and reports whether memory has changed.
// Its elements are as wide as their lanes, so memory of a narrower kind has to be copied first.
type atomicLoop func(data []byte, operands atomicLanes, active mask) (hasChanged bool)

func atomicLoopOf(op ir.AtomicOp, kind types.Kind) atomicLoop {
	if kind.Size() == 8 {
		return newAtomicOperation[uint64](op, kind).apply
	}
	return newAtomicOperation[uint32](op, kind).apply
}

type atomicOperation[T uint32 | uint64] struct {
	op ir.AtomicOp
	// sign is the bit whose flipping gives signed numbers the order of unsigned ones, or 0.
	sign     T
	onFloats func(old, x, _ uint64) uint64
	scan     func(value T, xs, olds *[scanned]T) T
}

func newAtomicOperation[T uint32 | uint64](op ir.AtomicOp, kind types.Kind) *atomicOperation[T] {
	o := &atomicOperation[T]{op: op, scan: scanOf[T](op)}
	if kind.IsSigned() {
		o.sign = 1 << (8*kind.Size() - 1)
	}
	if name, isFloat := map[ir.AtomicOp]string{ir.AtomicFloatAdd: "add", ir.AtomicFloatMin: "fmin", ir.AtomicFloatMax: "fmax"}[op]; isFloat {
		loop, _ := lanes.Lookup(name, kind)
		o.onFloats = onOneLane(loop)
	}
	return o
}

func (o *atomicOperation[T]) apply(data []byte, operands atomicLanes, active mask) bool {
	var changes T
	var room [64]uint8
	for i, word := range active {
		if word == 0 {
			continue
		}
		offsets, xs, ys, olds := wordOf[uint32](operands.offsets, i), wordOf[T](operands.x, i), wordOf[T](operands.y, i), wordOf[T](operands.old, i)
		for first := 0; first < 64 && o.scan != nil && shareElement(uint32(word>>first), (*[scanned]uint32)(offsets[first:])); first += scanned {
			element := elementAt[T](data, offsets[first])
			old := *element
			if value := o.scan(old, (*[scanned]T)(xs[first:]), (*[scanned]T)(olds[first:])); value != old {
				*element, changes = value, changes|(value^old)
			}
			word &^= math.MaxUint32 << first
		}
		if word != 0 {
			changes |= o.applyToWord(data, offsets, xs, ys, olds, lanesIn(word, &room))
		}
	}
	return changes != 0
}

var everyLane = func() (all [64]uint8) {
	for lane := range all {
		all[lane] = uint8(lane)
	}
	return all
}()

// lanesIn lists those of a word of a mask. Finding a set bit takes some processors longer than the operation does.
func lanesIn(word uint64, room *[64]uint8) []uint8 {
	if first, end := bits.TrailingZeros64(word), bits.Len64(word); bits.OnesCount64(word) == end-first {
		return everyLane[first:end]
	}
	list := room[:0]
	for ; word != 0; word &= word - 1 {
		list = append(list, uint8(bits.TrailingZeros64(word)))
	}
	return list
}

// wordOf returns the lanes that a word of a mask stands for.
func wordOf[T uint32 | uint64](lanes unsafe.Pointer, i int) *[64]T {
	return (*[64]T)(unsafe.Add(lanes, uintptr(i)*unsafe.Sizeof([64]T{})))
}

func elementAt[T uint32 | uint64](data []byte, offset uint32) *T {
	size := unsafe.Sizeof(T(0))
	return (*T)(unsafe.Add(unsafe.Pointer(&data[uintptr(offset)+size-1]), 1-int(size)))
}

// applyToWord returns the bits that it has changed. Each operation has a loop of its own, which the compiler keeps in registers.
func (o *atomicOperation[T]) applyToWord(data []byte, offsets *[64]uint32, xs, ys, olds *[64]T, active []uint8) (changes T) {
	// Neighbouring lanes often share an element, whose value then need not come back through memory.
	offset := offsets[active[0]&63]
	element := elementAt[T](data, offset)
	old := *element
	fetch := func(lane uint8) T {
		if offsets[lane&63] != offset {
			offset = offsets[lane&63]
			element = elementAt[T](data, offset)
			old = *element
		}
		x := xs[lane&63]
		olds[lane&63] = old
		return x
	}
	set := func(value T) { *element, old, changes = value, value, changes|(value^old) }
	switch sign := o.sign; o.op {
	case ir.AtomicAdd:
		for _, lane := range active {
			x := fetch(lane)
			set(old + x)
		}
	case ir.AtomicSub:
		for _, lane := range active {
			x := fetch(lane)
			set(old - x)
		}
	case ir.AtomicAnd:
		for _, lane := range active {
			x := fetch(lane)
			set(old & x)
		}
	case ir.AtomicOr:
		for _, lane := range active {
			x := fetch(lane)
			set(old | x)
		}
	case ir.AtomicXor:
		for _, lane := range active {
			x := fetch(lane)
			set(old ^ x)
		}
	case ir.AtomicMin:
		for _, lane := range active {
			x := fetch(lane)
			set(min(old^sign, x^sign) ^ sign)
		}
	case ir.AtomicMax:
		for _, lane := range active {
			x := fetch(lane)
			set(max(old^sign, x^sign) ^ sign)
		}
	case ir.AtomicExchange, ir.AtomicStore:
		for _, lane := range active {
			x := fetch(lane)
			set(x)
		}
	case ir.AtomicFloatAdd, ir.AtomicFloatMin, ir.AtomicFloatMax:
		for _, lane := range active {
			x := fetch(lane)
			set(T(o.onFloats(uint64(old), uint64(x), 0)))
		}
	case ir.AtomicCompareExchange:
		for _, lane := range active {
			desired := ys[lane&63]
			if expected := fetch(lane); expected == old {
				set(desired)
			}
		}
	case ir.AtomicLoad:
		for _, lane := range active {
			fetch(lane)
		}
	default:
		panic(fmt.Sprint("no case for the atomic operation ", o.op))
	}
	return changes
}

// onValues returns what memory becomes, from its old value and the first and last operands.
func (loop atomicLoop) onValues() func(old, x, y uint64) uint64 {
	var cells [5][64]uint64
	memory, first := unsafe.Slice((*byte)(unsafe.Pointer(&cells[4])), 8), mask{1}
	operands := atomicLanes{unsafe.Pointer(&cells[0]), unsafe.Pointer(&cells[1]), unsafe.Pointer(&cells[2]), unsafe.Pointer(&cells[3])}
	return func(old, x, y uint64) uint64 {
		cells[1][0], cells[2][0], cells[4][0] = x, y, old
		loop(memory, operands, first)
		return cells[4][0]
	}
}
