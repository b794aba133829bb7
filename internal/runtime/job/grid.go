package job

import (
	"math"
	"math/bits"
)

// Grid is the work-items of a launch. Sizes are at least 1, and are 1 past Dimensions.
type Grid struct {
	Dimensions            int
	Global, Local, Offset [3]uint64
	// LocalIsChosen says that neither the launch nor the kernel gave Local.
	LocalIsChosen bool
}

// ChooseLocal picks a group that divides the global size, within limits on its work-items and its extents.
func (g *Grid) ChooseLocal(items uint64, extents [3]uint64) {
	g.Local, g.LocalIsChosen = [3]uint64{1, 1, 1}, true
	for d := range g.Dimensions {
		size := max(min(items/Volume(g.Local), extents[d]), 1)
		for g.Global[d]%size != 0 {
			size--
		}
		g.Local[d] = size
	}
}

// Groups returns the work-groups in each dimension. The last may be smaller than Local.
func (g Grid) Groups() (groups [3]uint64) {
	for d := range groups {
		groups[d] = (g.Global[d]-1)/g.Local[d] + 1
	}
	return groups
}

// Volume multiplies three sizes.
func Volume(sizes [3]uint64) uint64 { return sizes[0] * sizes[1] * sizes[2] }

// Product multiplies sizes that are not known to fit, and gives the largest number in place of wrapping.
func Product(factors ...uint64) uint64 {
	result := uint64(1)
	for _, factor := range factors {
		var high uint64
		if high, result = bits.Mul64(result, factor); high != 0 {
			result = math.MaxUint64
		}
	}
	return result
}

// Coordinates splits a linear index, in which dimension 0 varies fastest.
func Coordinates(index uint64, sizes [3]uint64) [3]uint64 {
	return [3]uint64{index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]}
}

// Item returns the linear index of a work-item among all, which orders them for reports.
func (g Grid) Item(group, local [3]uint64) (item uint64) {
	for d := 2; d >= 0; d-- {
		item = item*g.Global[d] + group[d]*g.Local[d] + local[d]
	}
	return item
}

// IDs returns the global and local id of the work-item with a linear index.
func (g Grid) IDs(item uint64) (global, local [3]uint64) {
	global = Coordinates(item, g.Global)
	for d := range global {
		global[d], local[d] = global[d]+g.Offset[d], global[d]%g.Local[d]
	}
	return global, local
}

// LocalIDIn returns the local id that goes with a global one, and whether a group has that work-item.
func (g Grid) LocalIDIn(group, global [3]uint64) (local [3]uint64, isIn bool) {
	for d, size := range g.SizeOf(group) {
		local[d] = global[d] - g.Offset[d] - group[d]*g.Local[d]
		if local[d] >= size {
			return local, false
		}
	}
	return local, true
}

// SizeOf returns the extents of a group, which are less than Local at the far edges of a grid that Local does not divide.
func (g Grid) SizeOf(group [3]uint64) (size [3]uint64) {
	for d := range size {
		size[d] = min(g.Local[d], g.Global[d]-group[d]*g.Local[d])
	}
	return size
}

// IsUniform reports whether every group is whole.
func (g Grid) IsUniform() bool {
	return g.Global[0]%g.Local[0]|g.Global[1]%g.Local[1]|g.Global[2]%g.Local[2] == 0
}
