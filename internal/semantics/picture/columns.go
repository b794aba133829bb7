package picture

import (
	"encoding/binary"
	"math"
	"slices"
)

// Columns holds the coordinates or the texels of many work-items, with a slice for each part.
type Columns [4][]uint32

// At returns the parts of one work-item.
func (c *Columns) At(i int) [4]uint32 { return [4]uint32{c[0][i], c[1][i], c[2][i], c[3][i]} }

// Set stores the parts of one work-item.
func (c *Columns) Set(i int, parts [4]uint32) {
	c[0][i], c[1][i], c[2][i], c[3][i] = parts[0], parts[1], parts[2], parts[3]
}

// NearestAll is Nearest for each work-item.
func (a *Accessor) NearestAll(offsets []int, s Sampler, coords *Columns) {
	a.locateAll(offsets, coords, func(coord [4]int32) int { return a.Nearest(s, &coord) })
}

// WrittenAll is Written for each work-item.
func (a *Accessor) WrittenAll(offsets []int, coords *Columns) {
	a.locateAll(offsets, coords, func(coord [4]int32) int { return a.Written(&coord) })
}

// locateAll finds the pixels inside a flat image, and asks for the others.
func (a *Accessor) locateAll(offsets []int, coords *Columns, other func([4]int32) int) {
	var width, height uint
	if a.isFlat {
		width, height = uint(a.extents[0]), uint(a.extents[1])
	}
	xs, ys, size, row := coords[0][:len(offsets)], coords[1][:len(offsets)], a.size, a.pitches[1]
	for i := range offsets {
		if x, y := int32(xs[i]), int32(ys[i]); uint(x) < width && uint(y) < height {
			offsets[i] = int(x)*size + int(y)*row
		} else {
			offsets[i] = other([4]int32{x, y, int32(coords[2][i]), int32(coords[3][i])})
		}
	}
}

// goesByChannel reports whether the pixels can be converted one channel after another.
func (a *Accessor) goesByChannel(offsets []int) bool {
	return a.converts && (a.isPlain || a.isUNorm8) && !slices.Contains(offsets, Outside)
}

// TexelAll is Texel for each work-item.
func (a *Accessor) TexelAll(texels *Columns, offsets []int) {
	if !a.goesByChannel(offsets) {
		for i, at := range offsets {
			texels.Set(i, a.Texel(at))
		}
		return
	}
	for part, missing := range [4]uint32{alpha: one(a.kind)} {
		column := texels[part][:len(offsets)]
		switch channel := slices.Index(a.parts, part); {
		case channel < 0:
			for i := range column {
				column[i] = missing
			}
		case a.isPlain:
			data := a.Data[4*channel:]
			for i, at := range offsets {
				column[i] = binary.LittleEndian.Uint32(data[at : at+4])
			}
		default:
			data := a.Data[channel:]
			for i, at := range offsets {
				column[i] = fromUNorm8[data[at]]
			}
		}
	}
}

// EncodeAll writes each work-item's texel to its pixel, unless that is Outside.
func (a *Accessor) EncodeAll(offsets []int, texels *Columns) {
	if !a.goesByChannel(offsets) {
		for i, at := range offsets {
			if at != Outside {
				a.Encode(a.Data[at:], texels.At(i))
			}
		}
		return
	}
	for channel, part := range a.parts {
		data, column := a.Data[channel*a.channel.size:], texels[part][:len(offsets)]
		if a.isPlain {
			for i, at := range offsets {
				binary.LittleEndian.PutUint32(data[at:at+4], column[i])
			}
			continue
		}
		for i, at := range offsets {
			data[at] = byte(quantize(math.Float32frombits(column[i]), 0, math.MaxUint8))
		}
	}
}
