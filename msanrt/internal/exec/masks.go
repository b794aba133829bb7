package exec

import (
	"iter"
	"math"
	"math/bits"
)

// mask has a bit for each lane.
type mask []uint64

func (m mask) has(lane int) bool { return m[lane>>6]>>(lane&63)&1 != 0 }
func (m mask) add(lane int)      { m[lane>>6] |= 1 << (lane & 63) }
func (m mask) remove(lane int)   { m[lane>>6] &^= 1 << (lane & 63) }

func (m mask) addAll(other mask) {
	for i, word := range other {
		m[i] |= word
	}
}

func (m mask) addLanes(lanes []int) {
	for _, lane := range lanes {
		m.add(lane)
	}
}

func (m mask) removeAll(other mask) {
	for i, word := range other {
		m[i] &^= word
	}
}

// appendIn appends the lanes among some from start on.
func (m mask) appendIn(lanes []int, start, length int) []int {
	for lane := start; lane < start+length; lane++ {
		if m.has(lane) {
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

func (m mask) addRange(start, length int) {
	for end := start + length; start < end; {
		part := min(64-start&63, end-start)
		m[start>>6] |= math.MaxUint64 >> (64 - part) << (start & 63)
		start += part
	}
}

func (m mask) count() (count int) {
	for _, word := range m {
		count += bits.OnesCount64(word)
	}
	return count
}

// first returns the lowest lane, or -1.
func (m mask) first() int {
	for i, word := range m {
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// all yields the lanes in order. The loop may remove the lane that it is given.
func (m mask) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// runs yields the first lane and the count of each stretch of neighbouring lanes, in order. None is longer than most, or than 64.
func (m mask) runs(most int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, word := range m {
			for word != 0 {
				first := bits.TrailingZeros64(word)
				count := min(bits.TrailingZeros64(^(word >> first)), most)
				if !yield(64*i+first, count) {
					return
				}
				word &= math.MaxUint64 << (first + count)
			}
		}
	}
}
