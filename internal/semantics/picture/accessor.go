package picture

import (
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/types"
)

// Outside is the offset of a pixel that the image does not have.
const Outside = -1

// Accessor reads and writes an image as texels of one kind: Float, Int or UInt. It finds
// pixels apart from converting them, so that a caller can watch which bytes are touched.
type Accessor struct {
	*Image
	kind    types.Kind
	channel channelInfo
	// parts has the place in a texel of each stored channel, or -1.
	parts  []int
	border [4]uint32
	// isPlain says that a pixel is the first words of its texel.
	converts, isPlain, isSRGB bool
	// isUNorm8 and isFlat mark the commonest cases: a byte for each part of the texel, and two dimensions with all their data.
	isUNorm8, isFlat bool

	size, dimensions int
	// extents and pitches are those of x, y, z and the layer.
	extents, pitches [4]int
}

// Access prepares for reads and writes of a kind.
func (im *Image) Access(kind types.Kind) *Accessor {
	order := im.Order.describe()
	a := &Accessor{
		Image: im, kind: kind, channel: im.Type.describe(), border: im.border(kind), converts: im.converts(kind), isSRGB: order.srgb,
		size: im.PixelSize(), dimensions: im.dimensions(), extents: im.extents(),
	}
	for _, letter := range order.channels {
		a.parts = append(a.parts, strings.IndexRune(texelPart, letter))
	}
	a.isPlain = a.channel.size == 4 && a.channel.class != packed && im.Accepts(kind) && (im.Order == R || im.Order == RG || im.Order == RGBA)
	row, slice := im.Pitches()
	a.pitches = [4]int{a.size, row, slice, slice}
	a.isUNorm8 = im.Type == UNormInt8 && !a.isSRGB && !slices.Contains(a.parts, -1) && im.Order != Intensity && im.Order != Luminance
	a.isFlat = im.Shape == types.Image2D && row >= 0 && a.offset(&[4]int{im.Width - 1, im.Height - 1}) != Outside
	return a
}

// Size returns the bytes of a pixel.
func (a *Accessor) Size() int { return a.size }

// offset finds the pixel at x, y, z and layer.
func (a *Accessor) offset(position *[4]int) (at int) {
	for axis, index := range position {
		if index < 0 || index >= a.extents[axis] {
			return Outside
		}
		at += index * a.pitches[axis]
	}
	if a.size == 0 || at < 0 || at > len(a.Data)-a.size {
		return Outside
	}
	return at
}

// position turns a kernel's coordinates into x, y, z and layer.
func (a *Accessor) position(coord *[4]int32) (position [4]int) {
	for axis := range a.dimensions {
		position[axis] = int(coord[axis])
	}
	if a.Shape.IsArray() {
		position[3] = int(coord[a.dimensions])
	}
	return position
}

// Written returns the offset of the pixel that a write reaches.
func (a *Accessor) Written(coord *[4]int32) int {
	position := a.position(coord)
	return a.offset(&position)
}

// Write stores a texel, unless that is outside the image.
func (im *Image) Write(kind types.Kind, coord [4]int32, texel [4]uint32) {
	a := im.Access(kind)
	if at := a.Written(&coord); at != Outside {
		a.Encode(im.Data[at:], texel)
	}
}
