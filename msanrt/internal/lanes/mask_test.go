package lanes

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

const testLanes = 192

func start[T any](values []T) unsafe.Pointer { return unsafe.Pointer(&values[0]) }

func active(mask []uint64, i int) bool { return i/64 < len(mask) && mask[i/64]>>(i%64)&1 != 0 }

// eachMask visits masks of up to three words, which are empty, full, sparse, dense or short.
func eachMask(visit func(random *rand.Rand, mask []uint64)) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		mask := make([]uint64, random.IntN(4))
		for i := range mask {
			bit := uint64(1) << random.IntN(64)
			mask[i] = []uint64{0, math.MaxUint64, bit, ^bit, bit - 1, random.Uint64()}[random.IntN(6)]
		}
		visit(random, mask)
	}
}

func randomLanes[T uint32 | uint64](random *rand.Rand) []T {
	values := make([]T, testLanes)
	for i := range values {
		values[i] = T(random.Uint64())
	}
	return values
}

func checkHelpers[T uint32 | uint64](
	t *testing.T, fill func(unsafe.Pointer, T, int), blend func(dst, src unsafe.Pointer, mask []uint64),
	anyNonZero func(unsafe.Pointer, []uint64) bool, anyAtLeast func(unsafe.Pointer, T, []uint64) bool,
) {
	eachMask(func(random *rand.Rand, mask []uint64) {
		dst, src, sparse := randomLanes[T](random), randomLanes[T](random), make([]T, testLanes)
		want, greatest, some := slices.Clone(dst), T(0), false
		for i, v := range src {
			if active(mask, i) {
				want[i], greatest, some = v, max(greatest, v), true
			}
		}
		blend(start(dst), start(src), mask)
		require.Equal(t, want, dst)

		require.Equal(t, some, anyAtLeast(start(src), 0, mask))
		require.Equal(t, some, anyAtLeast(start(src), greatest, mask))
		require.False(t, anyAtLeast(start(src), greatest+1, mask))
		lane := random.IntN(testLanes)
		sparse[lane] = 1 << random.IntN(8*int(unsafe.Sizeof(greatest)))
		require.Equal(t, active(mask, lane), anyNonZero(start(sparse), mask))

		fill(start(dst), src[0], lane)
		require.Equal(t, slices.Repeat(src[:1], lane), dst[:lane])
		require.Equal(t, want[(lane+7)&^7:], dst[(lane+7)&^7:])
	})
}

func TestHelpers32(t *testing.T) { checkHelpers(t, Fill32, Blend32, AnyNonZero32, AnyAtLeast32) }
func TestHelpers64(t *testing.T) { checkHelpers(t, Fill64, Blend64, AnyNonZero64, AnyAtLeast64) }

func TestNonZero(t *testing.T) {
	eachMask(func(random *rand.Rand, mask []uint64) {
		values := make([]uint32, testLanes)
		for i := range values {
			values[i] = truth(active(mask, i)) << random.IntN(32)
		}
		n, got := 1+random.IntN(testLanes), []uint64{7, 7, 7, 7}
		NonZero(got, start(values), n)
		for i := range n {
			require.Equal(t, active(mask, i), active(got, i))
		}
		require.EqualValues(t, 7, got[(n+63)/64])
	})
}

// someOffsets makes groups of eight lanes consecutive, equal or scattered, and perhaps spoils one lane.
func someOffsets(random *rand.Rand, mask []uint64, size uint32) (offsets []uint32, valid bool) {
	for len(offsets) < testLanes {
		first, pattern := 4*random.Uint32N(size/4-7), random.IntN(3)
		for i := range uint32(8) {
			offset := []uint32{first + 4*i, first, 4 * random.Uint32N(size/4)}[pattern]
			offsets = append(offsets, pick(active(mask, len(offsets)) || pattern < 2, offset, random.Uint32()))
		}
	}
	if random.IntN(2) == 0 {
		return offsets, true
	}
	lane := random.IntN(testLanes)
	offsets[lane] = []uint32{1, 2, size &^ 3, 1 << 31, math.MaxUint32 - 3}[random.IntN(5)]
	return offsets, !active(mask, lane)
}

func TestGatherAndScatter(t *testing.T) {
	eachMask(func(random *rand.Rand, mask []uint64) {
		data := make([]byte, 100+random.IntN(8))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		offsets, valid := someOffsets(random, mask, uint32(len(data)))
		loaded, src, stored := slices.Clone(offsets), randomLanes[uint32](random), slices.Clone(data)
		require.Equal(t, valid, Gather32(start(loaded), data, start(loaded), mask))
		if !valid {
			require.Equal(t, offsets, loaded)
		}
		for i, offset := range offsets {
			if valid && active(mask, i) {
				require.Equal(t, binary.LittleEndian.Uint32(data[offset:]), loaded[i])
				binary.LittleEndian.PutUint32(stored[offset:], src[i])
			}
		}
		require.Equal(t, valid, Scatter32(data, start(offsets), start(src), mask))
		require.Equal(t, stored, data)
	})
}

func TestGatherFromTooLittleData(t *testing.T) {
	zeros := make([]uint32, 64)
	for size := range 4 {
		require.False(t, Gather32(start(zeros), make([]byte, size), start(zeros), []uint64{1}))
		require.True(t, Gather32(start(zeros), make([]byte, size), start(zeros), []uint64{0}))
	}
}

func BenchmarkGather(b *testing.B) {
	for name, stride := range map[string]uint32{"equal": 0, "consecutive": 4, "scattered": 64} {
		b.Run(name, func(b *testing.B) {
			data, dst, offsets := make([]byte, 1<<14), make([]uint32, 256), make([]uint32, 256)
			for i := range offsets {
				offsets[i] = uint32(i) * stride
			}
			mask := slices.Repeat([]uint64{math.MaxUint64}, 4)
			for b.Loop() {
				Gather32(start(dst), data, start(offsets), mask)
			}
		})
	}
}
