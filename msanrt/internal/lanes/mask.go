package lanes

import (
	"encoding/binary"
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
func AnyNonZero32(a unsafe.Pointer, mask []uint64) bool { return AnyAtLeast32(a, 1, mask) }

// AnyNonZero64 reports whether a lane in mask is not zero.
func AnyNonZero64(a unsafe.Pointer, mask []uint64) bool { return AnyAtLeast64(a, 1, mask) }

// AnyAtLeast32 reports whether a lane in mask, read as unsigned, is at least limit.
func AnyAtLeast32(a unsafe.Pointer, limit uint32, mask []uint64) bool {
	if hasVectors() && limit > 0 {
		return anyOutside32Vector(a, limit-1, 0, mask)
	}
	return anyOutside(a, limit, 0, mask)
}

// AnyAtLeast64 reports whether a lane in mask, read as unsigned, is at least limit.
func AnyAtLeast64(a unsafe.Pointer, limit uint64, mask []uint64) bool {
	if hasVectors() && limit > 0 {
		return anyAbove64Vector(a, limit-1, mask)
	}
	return anyOutside(a, limit, 0, mask)
}

// anyOutside reports whether a lane in mask is at least limit or has a forbidden bit.
func anyOutside[T uint32 | uint64](a unsafe.Pointer, limit, forbidden T, mask []uint64) bool {
	for w, word := range mask {
		values := block[T](a, w)
		if word == math.MaxUint64 {
			for _, v := range values {
				if v >= limit || v&forbidden != 0 {
					return true
				}
			}
			continue
		}
		for ; word != 0; word &= word - 1 {
			if v := values[lowest(word)]; v >= limit || v&forbidden != 0 {
				return true
			}
		}
	}
	return false
}

// anyBadOffset reports whether an offset in mask is not that of an aligned word of data.
func anyBadOffset(data []byte, offsets unsafe.Pointer, mask []uint64) bool {
	limit := uint32(min(uint64(max(len(data)-3, 0)), math.MaxUint32))
	if hasVectors() && limit > 0 {
		return anyOutside32Vector(offsets, limit-1, 3, mask)
	}
	return anyOutside(offsets, limit, 3, mask)
}

// cannotWrap reports whether offsets into data that are consecutive modulo 2³² are truly so.
func cannotWrap(data []byte) bool { return uint64(len(data)) <= 1<<32-32 }

// Gather32 loads each lane in mask from data, at the byte offset in the same 32-bit lane of offsets.
// If one of those is not a multiple of 4 or not wholly inside data, it does nothing and returns false.
func Gather32(dst unsafe.Pointer, data []byte, offsets unsafe.Pointer, mask []uint64) bool {
	if anyBadOffset(data, offsets, mask) {
		return false
	}
	if hasVectors() && cannotWrap(data) {
		gatherVector(dst, unsafe.SliceData(data), offsets, mask)
		return true
	}
	for w, word := range mask {
		to, at := block[uint32](dst, w), block[uint32](offsets, w)
		for ; word != 0; word &= word - 1 {
			to[lowest(word)] = binary.LittleEndian.Uint32(data[at[lowest(word)]:])
		}
	}
	return true
}

// Scatter32 is the reverse of Gather32. It stores the lowest lane first.
func Scatter32(data []byte, offsets, src unsafe.Pointer, mask []uint64) bool {
	if anyBadOffset(data, offsets, mask) {
		return false
	}
	if hasVectors() && cannotWrap(data) {
		scatterVector(src, unsafe.SliceData(data), offsets, mask)
		return true
	}
	for w, word := range mask {
		from, at := block[uint32](src, w), block[uint32](offsets, w)
		for ; word != 0; word &= word - 1 {
			binary.LittleEndian.PutUint32(data[at[lowest(word)]:], from[lowest(word)])
		}
	}
	return true
}
