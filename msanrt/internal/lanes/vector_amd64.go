//go:build !purego

package lanes

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func hasVectors() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

//go:noescape
func fillVector(dst unsafe.Pointer, pattern uint64, bytes int)

//go:noescape
func nonZeroVector(mask []uint64, a unsafe.Pointer, n int)

//go:noescape
func blend32Vector(dst, src unsafe.Pointer, mask []uint64)

//go:noescape
func blend64Vector(dst, src unsafe.Pointer, mask []uint64)

//go:noescape
func anyOutside32Vector(a unsafe.Pointer, highest, forbidden uint32, mask []uint64) bool

//go:noescape
func anyAbove64Vector(a unsafe.Pointer, highest uint64, mask []uint64) bool

//go:noescape
func gatherVector(values unsafe.Pointer, data *byte, offsets unsafe.Pointer, mask []uint64)

//go:noescape
func scatterVector(values unsafe.Pointer, data *byte, offsets unsafe.Pointer, mask []uint64)
