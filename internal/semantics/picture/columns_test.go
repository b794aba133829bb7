package picture

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/lang/types"
)

func randomColumns(count int, value func() uint32) (c Columns) {
	for part := range c {
		for range count {
			c[part] = append(c[part], value())
		}
	}
	return c
}

func TestColumnsAgreeWithSingleTexels(t *testing.T) {
	random, formats := rand.New(rand.NewPCG(1, 2)), 0
	for order := R; order <= ABGR; order++ {
		for channel := SNormInt8; channel <= Float; channel++ {
			im := &Image{Shape: types.Image2D, Order: order, Type: channel, Width: 5, Height: 5, Depth: 1, Layers: 1}
			for range 25 * im.PixelSize() {
				im.Data = append(im.Data, byte(random.Uint32()))
			}
			if im.Validate() != nil {
				continue
			}
			formats++
			for _, kind := range []types.Kind{types.Float, types.Int, types.UInt} {
				for _, margin := range []int32{0, 1} {
					compareColumns(t, im, kind, randomColumns(40, func() uint32 { return uint32(random.Int32N(5+2*margin) - margin) }),
						randomColumns(40, func() uint32 { return math.Float32bits(3*random.Float32() - 1) }))
				}
			}
		}
	}
	assert.Greater(t, formats, 50)
}

func compareColumns(t *testing.T, im *Image, kind types.Kind, coords, texels Columns) {
	single, a, offsets := *im, im.Access(kind), make([]int, len(coords[0]))
	single.Data = bytes.Clone(im.Data)
	coordAt := func(i int) [4]int32 { return [4]int32{int32(coords[0][i]), int32(coords[1][i])} }

	a.WrittenAll(offsets, &coords)
	a.EncodeAll(offsets, &texels)
	for i := range offsets {
		single.Write(kind, coordAt(i), texels.At(i))
	}
	require.Equal(t, single.Data, im.Data, "%v %v as %v", im.Order, im.Type, kind)

	a.NearestAll(offsets, AddressClamp, &coords)
	a.TexelAll(&texels, offsets)
	for i := range offsets {
		require.Equal(t, single.Read(kind, coordAt(i)), texels.At(i), "%v %v as %v", im.Order, im.Type, kind)
	}
}
