package launch

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

type decodedPNG struct {
	image.Image
	// deep says that a channel has 16 bits, not 8.
	deep bool
}

func decodePNG(data []byte, memory budget) (*decodedPNG, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	deep := config.ColorModel == color.Gray16Model || config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model
	pixelSize := uint64(4)
	if deep {
		pixelSize = 8
	}
	if err := memory.take(job.Product(uint64(config.Width), uint64(config.Height), pixelSize)); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	return &decodedPNG{decoded, deep}, err
}

func (p *decodedPNG) extents() []uint64 {
	return []uint64{uint64(p.Bounds().Dx()), uint64(p.Bounds().Dy())}
}

// levels returns a pixel's red, green, blue and alpha, of 8 or 16 bits. Going through premultiplied colour would lose some.
func (p *decodedPNG) levels(x, y int) [4]uint16 {
	var c color.NRGBA
	switch from := p.Image.(type) {
	case *image.NRGBA:
		c = from.NRGBAAt(x, y)
	case *image.RGBA: // the decoder gives this only for an opaque picture
		c = color.NRGBA(from.RGBAAt(x, y))
	case *image.Gray:
		grey := from.GrayAt(x, y).Y
		c = color.NRGBA{grey, grey, grey, math.MaxUint8}
	case *image.NRGBA64:
		c := from.NRGBA64At(x, y)
		return [4]uint16{c.R, c.G, c.B, c.A}
	case *image.Paletted:
		entry := from.At(x, y)
		if opaque, isOpaque := entry.(color.RGBA); isOpaque {
			c = color.NRGBA(opaque)
		} else {
			c, _ = entry.(color.NRGBA)
		}
	case image.RGBA64Image: // the opaque ones of 16 bits
		c := from.RGBA64At(x, y)
		return [4]uint16{c.R, c.G, c.B, c.A}
	}
	return [4]uint16{uint16(c.R), uint16(c.G), uint16(c.B), uint16(c.A)}
}

func (n *Named) loadPNG(from *decodedPNG, memory *budget) error {
	if n.extents != nil && !slices.Equal(n.extents, from.extents()) {
		return fmt.Errorf("it has the size %s, not %s", spellExtents(from.extents()), spellExtents(n.extents))
	}
	n.extents = from.extents()
	if err := n.allocate(memory); err != nil {
		return err
	}
	view, err := n.picture()
	if err != nil {
		return err
	}
	tables := encodingsOf(format{view.Order, view.Type}, from.deep)
	rest, size := view.Data, view.PixelSize()
	var pixel [maxPixelSize]byte
	for y := range view.Height {
		for x := range view.Width {
			levels := from.levels(x, y)
			r, g, b, a := &tables[0][levels[0]], &tables[1][levels[1]], &tables[2][levels[2]], &tables[3][levels[3]]
			binary.LittleEndian.PutUint64(pixel[:], r.low|g.low|b.low|a.low)
			binary.LittleEndian.PutUint64(pixel[8:], r.high|g.high|b.high|a.high)
			rest = rest[copy(rest, pixel[:size]):]
		}
	}
	return nil
}

const maxPixelSize = 16

type pixelBits struct{ low, high uint64 }

// encodingsOf returns, for red, green, blue and alpha, the pixel that has each level of that and 0 of the others.
// Every format keeps them in separate bits, and stores 0 as no bit, so any pixel is the union of four.
func encodingsOf(f format, deep bool) (tables [4][]pixelBits) {
	top := uint32(math.MaxUint8)
	if deep {
		top = math.MaxUint16
	}
	pixel := f.onePixel()
	pixel.Data = make([]byte, maxPixelSize)
	kind := texelKind(pixel)
	for part := range tables {
		tables[part] = make([]pixelBits, top+1)
		for level := range top + 1 {
			var texel [4]uint32
			texel[part] = level
			if kind == types.Float {
				texel[part] = math.Float32bits(float32(level) / float32(top))
			}
			pixel.Write(kind, [4]int32{}, texel)
			tables[part][level] = pixelBits{binary.LittleEndian.Uint64(pixel.Data), binary.LittleEndian.Uint64(pixel.Data[8:])}
		}
	}
	return tables
}
