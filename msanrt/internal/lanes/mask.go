package lanes

import (
	"math"
	"math/bits"
	"unsafe"
)

// A mask has one bit for each lane, and the lowest bit of its first word is lane 0.

// Fill32 sets the first n lanes of dst to v.
func Fill32(dst unsafe.Pointer, v uint32, n int) {
	if hasVectors() {
		fillVector(dst, uint64(v)<<32|uint64(v), 4*n)
		return
	}
	for i := range n {
		*lane32(dst, i) = v
	}
}

// Fill64 sets the first n lanes of dst to v.
func Fill64(dst unsafe.Pointer, v uint64, n int) {
	if hasVectors() {
		fillVector(dst, v, 8*n)
		return
	}
	for i := range n {
		*lane64(dst, i) = v
	}
}

// NonZero sets a bit of mask for each of the first n 32-bit lanes that is not zero, and clears the
// bits of the others. The rest of the last word that it writes is unspecified.
func NonZero(mask []uint64, a unsafe.Pointer, n int) {
	mask = mask[:(n+63)/64]
	if hasVectors() {
		nonZeroVector(mask, a, n)
		return
	}
	for w := range mask {
		var word uint64
		for i := min(n, 64*w+64) - 1; i >= 64*w; i-- {
			word = word<<1 | uint64(truth(*lane32(a, i) != 0))
		}
		mask[w] = word
	}
}

// Blend32 copies the lanes in mask from src to dst.
func Blend32(dst, src unsafe.Pointer, mask []uint64) {
	if hasVectors() {
		blend32Vector(dst, src, mask)
		return
	}
	blend[uint32](dst, src, mask)
}

// Blend64 copies the lanes in mask from src to dst.
func Blend64(dst, src unsafe.Pointer, mask []uint64) {
	if hasVectors() {
		blend64Vector(dst, src, mask)
		return
	}
	blend[uint64](dst, src, mask)
}

// block returns the lanes that word w of a mask stands for.
func block[T uint32 | uint64](register unsafe.Pointer, w int) *[64]T {
	return (*[64]T)(unsafe.Add(register, uintptr(w)*unsafe.Sizeof([64]T{})))
}

func lowest(word uint64) int { return bits.TrailingZeros64(word) & 63 }

func blend[T uint32 | uint64](dst, src unsafe.Pointer, mask []uint64) {
	for w, word := range mask {
		to, from := block[T](dst, w), block[T](src, w)
		if word == math.MaxUint64 {
			*to = *from
			continue
		}
		for ; word != 0; word &= word - 1 {
			to[lowest(word)] = from[lowest(word)]
		}
	}
}

// AnyNonZero32 reports whether a lane in mask is not zero.
func AnyNonZero32(a unsafe.Pointer, mask []uint64) bool {
	if hasVectors() {
		return anyNonZero32Vector(a, mask)
	}
	return anyAtLeast[uint32](a, 1, mask)
}

// AnyAtLeast64 reports whether a lane in mask, read as unsigned, is at least limit.
func AnyAtLeast64(a unsafe.Pointer, limit uint64, mask []uint64) bool {
	if hasVectors() && limit > 0 {
		return anyAbove64Vector(a, limit-1, mask)
	}
	return anyAtLeast(a, limit, mask)
}

func anyAtLeast[T uint32 | uint64](a unsafe.Pointer, limit T, mask []uint64) bool {
	for w, word := range mask {
		values := block[T](a, w)
		for ; word != 0; word &= word - 1 {
			if values[lowest(word)] >= limit {
				return true
			}
		}
	}
	return false
}
