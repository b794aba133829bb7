package safety

import "math/bits"

const exactly = 64

// congruence knows the low bits of an integer: it is residue modulo 2 to the power known.
// The zero value knows nothing.
type congruence struct {
	residue uint64
	known   int
}

func modulo(residue uint64, known int) congruence {
	if known >= exactly {
		return congruence{residue, exactly}
	}
	return congruence{residue & (1<<known - 1), known}
}

func exact(value int64) congruence { return congruence{uint64(value), exactly} }

// multipleOf takes a power of two.
func multipleOf(n int64) congruence { return congruence{0, bits.TrailingZeros64(uint64(n))} }

func (a congruence) isExact() bool { return a.known == exactly }

// zeros counts the low bits that are known to be zero.
func (a congruence) zeros() int { return min(a.known, bits.TrailingZeros64(a.residue)) }

func (a congruence) plus(b congruence) congruence {
	return modulo(a.residue+b.residue, min(a.known, b.known))
}

func (a congruence) negated() congruence { return modulo(-a.residue, a.known) }

func (a congruence) times(b congruence) congruence {
	return modulo(a.residue*b.residue, min(a.known+b.zeros(), b.known+a.zeros()))
}

func (a congruence) shiftedRight(count int) congruence {
	return modulo(a.residue>>count, max(a.known-count, 0))
}

func (a congruence) and(b congruence) congruence {
	return modulo(a.residue&b.residue, max(min(a.known, b.known), a.zeros(), b.zeros()))
}

// either is what holds for a value that may be a or b.
func (a congruence) either(b congruence) congruence {
	return modulo(a.residue, min(a.known, b.known, bits.TrailingZeros64(a.residue^b.residue)))
}
