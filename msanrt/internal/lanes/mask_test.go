package lanes

import (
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
	anyNonZero func(unsafe.Pointer, []uint64) bool,
) {
	eachMask(func(random *rand.Rand, mask []uint64) {
		dst, src, sparse := randomLanes[T](random), randomLanes[T](random), make([]T, testLanes)
		want := slices.Clone(dst)
		for i, v := range src {
			if active(mask, i) {
				want[i] = v
			}
		}
		blend(start(dst), start(src), mask)
		require.Equal(t, want, dst)

		lane := random.IntN(testLanes)
		sparse[lane] = 1 << random.IntN(8*int(unsafe.Sizeof(src[0])))
		require.Equal(t, active(mask, lane), anyNonZero(start(sparse), mask))

		fill(start(dst), src[0], lane)
		require.Equal(t, slices.Repeat(src[:1], lane), dst[:lane])
		require.Equal(t, want[(lane+7)&^7:], dst[(lane+7)&^7:])
	})
}

func TestHelpers32(t *testing.T) { checkHelpers(t, Fill32, Blend32, AnyNonZero32) }

func TestHelpers64(t *testing.T) {
	checkHelpers(t, Fill64, Blend64, func(a unsafe.Pointer, mask []uint64) bool { return AnyAtLeast64(a, 1, mask) })
}

func TestAnyAtLeast64(t *testing.T) {
	eachMask(func(random *rand.Rand, mask []uint64) {
		values, greatest, some := randomLanes[uint64](random), uint64(0), false
		for i, v := range values {
			if active(mask, i) {
				greatest, some = max(greatest, v), true
			}
		}
		require.Equal(t, some, AnyAtLeast64(start(values), 0, mask))
		require.Equal(t, some, AnyAtLeast64(start(values), greatest, mask))
		require.False(t, AnyAtLeast64(start(values), greatest+1, mask))
	})
}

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
