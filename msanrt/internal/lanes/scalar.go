package lanes

import "math"

// The generated loops inline these.

type integer interface {
	int32 | uint32 | int64 | uint64
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func truth(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

// divisor stands 1 in for 0. Go itself defines the most negative number divided by -1.
func divisor[T integer](y T) T {
	if y == 0 {
		return 1
	}
	return y
}

// truncate converts with saturation, and gives 0 for NaN.
func truncate[T integer](x float64, lowest, highest T) T {
	switch {
	case x >= float64(highest):
		return highest
	case x > float64(lowest):
		return T(x)
	case math.IsNaN(x):
		return 0
	}
	return lowest
}

// longToFloat rounds once. Go's own conversion misrounds on 32-bit processors.
func longToFloat[T int64 | uint64](x T) float32 {
	// Bits that a double might drop are folded into one that it keeps.
	if uint64(max(x, 0)-min(x, 0)) >= 1<<53 && x&0xfff != 0 {
		x = x&^0xfff | 0x800
	}
	return float32(float64(x))
}
