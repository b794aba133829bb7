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
