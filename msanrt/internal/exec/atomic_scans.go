package exec

import (
	"math"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// scanned is how many lanes a scan takes: half a word of a mask.
const scanned = 32

// shareElement reports whether some lanes are all active, and have one offset.
func shareElement(active uint32, offsets *[scanned]uint32) bool {
	return active == math.MaxUint32 && offsets[0] == offsets[scanned-1] && *(*[scanned - 1]uint32)(offsets[1:]) == *(*[scanned - 1]uint32)(offsets[:])
}

// scanOf returns an operation's loop for lanes that share an element, as those of a counter do, or nil.
// The loop takes the element's value, and returns its new one. olds may be the same lanes as xs.
func scanOf[T uint32 | uint64](op ir.AtomicOp) func(value T, xs, olds *[scanned]T) T {
	switch op {
	case ir.AtomicAdd:
		return func(value T, xs, olds *[scanned]T) T {
			for i, x := range xs {
				olds[i], value = value, value+x
			}
			return value
		}
	case ir.AtomicAnd:
		return func(value T, xs, olds *[scanned]T) T {
			for i, x := range xs {
				olds[i], value = value, value&x
			}
			return value
		}
	case ir.AtomicOr:
		return func(value T, xs, olds *[scanned]T) T {
			for i, x := range xs {
				olds[i], value = value, value|x
			}
			return value
		}
	case ir.AtomicXor:
		return func(value T, xs, olds *[scanned]T) T {
			for i, x := range xs {
				olds[i], value = value, value^x
			}
			return value
		}
	case ir.AtomicExchange:
		return func(value T, xs, olds *[scanned]T) T {
			last := xs[scanned-1]
			copy(olds[1:], xs[:])
			olds[0] = value
			return last
		}
	}
	return nil
}
