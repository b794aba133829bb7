package picture

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/x448/float16"

	"github.com/clvalidate/clvalidate/internal/lang/types"
)

const (
	alpha     = 3
	floatOne  = 0x3f800000
	texelPart = "rgba"
)

func isInteger(kind types.Kind) bool { return kind == types.Int || kind == types.UInt }

// converts reports whether texels of the kind can be made from the pixels.
// Mixing int and uint is undefined too, but kernels do it and drivers let them.
func (im *Image) converts(kind types.Kind) bool {
	return im.Accepts(kind) || isInteger(kind) && (im.Accepts(types.Int) || im.Accepts(types.UInt))
}

func one(kind types.Kind) uint32 {
	if isInteger(kind) {
		return 1
	}
	return floatOne
}

// border is transparent if the order has alpha or padding, and otherwise opaque black.
func (im *Image) border(kind types.Kind) (texel [4]uint32) {
	if im.Order != Intensity && !strings.ContainsAny(im.Order.describe().channels, "ax") {
		texel[alpha] = one(kind)
	}
	return texel
}

// Texel reads the pixel at an offset, or gives the border colour for Outside.
func (a *Accessor) Texel(offset int) [4]uint32 {
	if offset == Outside || !a.converts {
		return a.border
	}
	pixel, texel := a.Data[offset:], [4]uint32{alpha: one(a.kind)}
	switch {
	case a.isPlain:
		for part := range a.parts {
			texel[part&alpha] = binary.LittleEndian.Uint32(pixel[4*part:])
		}
		return texel
	case a.isUNorm8:
		for i, part := range a.parts {
			texel[part&alpha] = fromUNorm8[pixel[i]]
		}
		return texel
	case a.channel.class == packed:
		word := load(pixel[:a.size])
		for part := alpha; part >= 0; part-- {
			if bits := a.channel.fields[part]; bits > 0 {
				largest := uint32(1)<<bits - 1
				texel[part] = math.Float32bits(float32(word&largest) / float32(largest))
				word >>= bits
			}
		}
		return texel
	}
	for i, part := range a.parts {
		if part < 0 {
			continue
		}
		texel[part] = a.channel.decode(load(pixel[i*a.channel.size:][:a.channel.size]))
		if a.isSRGB && part != alpha {
			texel[part] = math.Float32bits(fromSRGB(math.Float32frombits(texel[part])))
		}
	}
	switch a.Order {
	case Intensity:
		texel[1], texel[2], texel[alpha] = texel[0], texel[0], texel[0]
	case Luminance:
		texel[1], texel[2] = texel[0], texel[0]
	}
	return texel
}

// Encode writes a texel to the bytes of a pixel. It drops one of floats for integer channels, or the reverse.
func (a *Accessor) Encode(pixel []byte, texel [4]uint32) {
	switch {
	case !a.converts:
	case a.isPlain:
		for part := range a.parts {
			binary.LittleEndian.PutUint32(pixel[4*part:], texel[part&alpha])
		}
	case a.channel.class == packed:
		var word uint32
		for part, bits := range a.channel.fields {
			largest := float32(uint32(1)<<bits - 1)
			word = word<<bits | quantize(math.Float32frombits(texel[part]), 0, largest)
		}
		store(pixel[:a.size], word)
	default:
		for i, part := range a.parts {
			if part < 0 {
				continue
			}
			stored := a.channel.encode(a.kind, texel[part])
			if a.isSRGB && part != alpha {
				stored = toSRGB(math.Float32frombits(texel[part]))
			}
			store(pixel[i*a.channel.size:][:a.channel.size], stored)
		}
	}
}

var fromUNorm8 = func() (values [256]uint32) {
	channel := UNormInt8.describe()
	for stored := range values {
		values[stored] = channel.decode(uint32(stored))
	}
	return values
}()

func load(bytes []byte) (word uint32) {
	for i, b := range bytes {
		word |= uint32(b) << (8 * i)
	}
	return word
}

func store(bytes []byte, word uint32) {
	for i := range bytes {
		bytes[i] = byte(word >> (8 * i))
	}
}

// limits returns the range of the integers that a channel stores.
func (c *channelInfo) limits() (least, largest int64) {
	if c.class == snorm || c.class == signed {
		return -1 << (8*c.size - 1), 1<<(8*c.size-1) - 1
	}
	return 0, 1<<(8*c.size) - 1
}

func (c *channelInfo) decode(stored uint32) uint32 {
	if c.class == floating && c.size == 2 {
		return math.Float32bits(float16.Frombits(uint16(stored)).Float32())
	}
	least, largest := c.limits()
	value := int64(stored)
	if value > largest {
		value += 2 * least
	}
	if c.class == snorm || c.class == unorm {
		return math.Float32bits(max(float32(value)/float32(largest), -1))
	}
	return uint32(value)
}

func (c *channelInfo) encode(kind types.Kind, bits uint32) uint32 {
	least, largest := c.limits()
	switch {
	case c.class == snorm || c.class == unorm:
		return quantize(math.Float32frombits(bits), float32(least), float32(largest))
	case c.class != floating:
		return uint32(min(max(int64(kind.Wrap(uint64(bits))), least), largest))
	case c.size == 2:
		return uint32(float16.Fromfloat32(math.Float32frombits(bits)).Bits())
	}
	return bits
}

// quantize scales 1 to largest, and converts with saturation, rounding to even.
func quantize(value, least, largest float32) uint32 {
	const whole = 3 << 22 // floats near this have no fraction, so a sum is rounded
	switch value = float32(value * largest); {
	case value > largest:
		value = largest
	case value < least:
		value = least
	case math.IsNaN(float64(value)):
		return 0
	}
	return math.Float32bits(value+whole) - math.Float32bits(whole)
}

func fromSRGB(value float32) float32 {
	if value <= 0.04045 {
		return value / 12.92
	}
	return float32(math.Pow((float64(value)+0.055)/1.055, 2.4))
}

func toSRGB(value float32) uint32 {
	switch linear := float64(value); {
	case linear >= 1:
		return 255
	case linear >= 0.0031308:
		return uint32((1.055*math.Pow(linear, 1/2.4)-0.055)*255 + 0.5)
	case linear > 0:
		return uint32(12.92*linear*255 + 0.5)
	}
	return 0 // NaN too
}
