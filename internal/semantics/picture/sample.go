package picture

import (
	"math"

	"github.com/clvalidate/clvalidate/internal/lang/types"
)

// Sampler is a sampler_t, with the bits of clang's CLK_* macros.
type Sampler uint32

// The parts of a sampler: whether coordinates are normalized, an addressing mode and a filter.
const (
	NormalizedCoords Sampler = 1

	AddressNone           Sampler = 0
	AddressClampToEdge    Sampler = 2
	AddressClamp          Sampler = 4
	AddressRepeat         Sampler = 6
	AddressMirroredRepeat Sampler = 8

	FilterNearest Sampler = 0x10
	FilterLinear  Sampler = 0x20
)

// Normalized reports whether coordinates run from 0 to 1.
func (s Sampler) Normalized() bool { return s&NormalizedCoords != 0 }

// Addressing returns the addressing mode alone.
func (s Sampler) Addressing() Sampler { return s & 0xE }

// Linear reports whether the filter is linear.
func (s Sampler) Linear() bool { return s&FilterLinear != 0 }

// Undefined says why the specification gives a read with this sampler no defined result, or returns "".
func (s Sampler) Undefined(integerCoordinates, integerTexels bool) string {
	repeats := s.Addressing() == AddressRepeat || s.Addressing() == AddressMirroredRepeat
	switch {
	case integerCoordinates && s.Normalized():
		return "integer coordinates need CLK_NORMALIZED_COORDS_FALSE"
	case integerCoordinates && s.Linear():
		return "integer coordinates need CLK_FILTER_NEAREST"
	case integerTexels && s.Linear():
		return "integer texels need CLK_FILTER_NEAREST"
	case repeats && !s.Normalized():
		return "a repeating address mode needs CLK_NORMALIZED_COORDS_TRUE and float coordinates"
	}
	return ""
}

// Read reads without a sampler, and gives the border colour outside the image.
func (im *Image) Read(kind types.Kind, coord [4]int32) [4]uint32 {
	a := im.Access(kind)
	return a.Texel(a.Nearest(AddressClamp, &coord))
}

// Nearest returns the offset of the pixel at integer coordinates, which are never normalized or filtered.
// Every addressing mode but AddressClamp clamps to the edge. As in every read, the layer is clamped.
func (a *Accessor) Nearest(s Sampler, coord *[4]int32) int {
	position := a.position(coord)
	for axis := range a.dimensions {
		position[axis] = address(s.Addressing(), position[axis], a.extents[axis])
	}
	position[3] = clamp(position[3], a.Layers)
	return a.offset(&position)
}

// Tap is a pixel that a read blends in.
type Tap struct {
	Offset int
	Weight float32
}

// Taps appends the pixels at floating-point coordinates. Integer texels are never filtered.
// AddressNone clamps to the edge, as do the repeating modes without normalized coordinates.
func (a *Accessor) Taps(taps []Tap, s Sampler, coord *[4]float32) []Tap {
	linear := s.Linear() && !isInteger(a.kind)
	var low, high [4]int
	var weights [3]float32
	for axis := range a.dimensions {
		low[axis], high[axis], weights[axis] = s.locate(coord[axis], a.extents[axis], linear)
	}
	if a.Shape.IsArray() {
		low[3] = clamp(saturate(math.RoundToEven(float64(coord[a.dimensions]))), a.Layers)
	}
	if !linear {
		return append(taps, Tap{a.offset(&low), 1})
	}
	for corner := range 1 << a.dimensions {
		position, weight := low, float32(1)
		for axis := range a.dimensions {
			if corner>>axis&1 == 0 {
				weight *= 1 - weights[axis]
			} else {
				position[axis], weight = high[axis], weight*weights[axis]
			}
		}
		taps = append(taps, Tap{a.offset(&position), weight})
	}
	return taps
}

// Blend reads the texel that some taps make.
func (a *Accessor) Blend(taps []Tap) (texel [4]uint32) {
	if len(taps) == 1 {
		return a.Texel(taps[0].Offset)
	}
	var sum [4]float32
	for _, tap := range taps {
		for part, bits := range a.Texel(tap.Offset) {
			// Here and below, converting a product keeps it from being fused, so all hosts agree.
			sum[part] += float32(tap.Weight * math.Float32frombits(bits))
		}
	}
	for part, value := range sum {
		texel[part] = math.Float32bits(value)
	}
	return texel
}

// locate returns, along one axis, the nearest pixel as low; or for a linear
// filter the two neighbours, and the weight of the higher.
func (s Sampler) locate(coord float32, extent int, linear bool) (low, high int, weight float32) {
	mode := s.Addressing()
	repeats := s.Normalized() && mode == AddressRepeat
	if s.Normalized() {
		switch mode {
		case AddressRepeat:
			coord -= float32(math.Floor(float64(coord)))
		case AddressMirroredRepeat:
			coord = float32(math.Abs(float64(coord) - 2*math.RoundToEven(float64(coord)/2)))
		}
		coord = float32(coord * float32(extent))
	}
	if linear {
		coord -= 0.5
	}
	floor := math.Floor(float64(coord))
	weight = coord - float32(floor)
	if math.IsNaN(float64(weight)) {
		weight = 0
	}
	low = saturate(floor)
	if repeats && extent > 0 {
		return (low + extent) % extent, (low + 1) % extent, weight
	}
	return address(mode, low, extent), address(mode, low+1, extent), weight
}

// address leaves an index outside the image only where the border colour is wanted.
func address(mode Sampler, index, extent int) int {
	if mode == AddressClamp {
		return index
	}
	return clamp(index, extent)
}

func clamp(index, extent int) int { return max(min(index, extent-1), 0) }

// saturate converts a whole number, leaving room to add one.
func saturate(value float64) int {
	if math.IsNaN(value) {
		return 0
	}
	return int(min(max(value, math.MinInt32), math.MaxInt32-1))
}

// Contained clamps to the edge wherever the sampler would leave coordinates outside the image undefined.
func (s Sampler) Contained() Sampler {
	if mode := s.Addressing(); mode == AddressNone || mode >= AddressRepeat && !s.Normalized() {
		return s&^mode | AddressClampToEdge
	}
	return s
}
