//go:build !amd64 || purego

package lanes

import "unsafe"

func hasVectors() bool { return false }

func vectorLoop(string) Func { return nil }

// These stand for the assembly functions in branches that the compiler removes.
var (
	fillVector                   func(dst unsafe.Pointer, pattern uint64, bytes int)
	nonZeroVector                func(mask []uint64, a unsafe.Pointer, n int)
	blend32Vector, blend64Vector func(dst, src unsafe.Pointer, mask []uint64)
	anyOutside32Vector           func(a unsafe.Pointer, highest, forbidden uint32, mask []uint64) bool
	anyAbove64Vector             func(a unsafe.Pointer, highest uint64, mask []uint64) bool
	gatherVector, scatterVector  func(values unsafe.Pointer, data *byte, offsets unsafe.Pointer, mask []uint64)
)
