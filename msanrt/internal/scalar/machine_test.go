package scalar

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// bothWays runs some instructions interpreted and then translated, each from the same memory, and compares all that they do.
func bothWays(t *testing.T, cells []uint64, data []byte, instructions ...Instruction) {
	t.Helper()
	m := &Machine{Blocks: []Block{{Instructions: append(instructions, Instruction{Code: Stop})}}}
	firstCells, firstData := slices.Clone(cells), slices.Clone(data)
	_, wantAt, _ := m.Run(&Meter{}, &m.Blocks[0], 0)
	wantCells, wantData := slices.Clone(cells), slices.Clone(data)

	copy(cells, firstCells)
	copy(data, firstData)
	m.Translate()
	_, at, _ := m.Run(&Meter{}, &m.Blocks[0], 0)
	require.Equal(t, wantAt, at)
	require.Equal(t, wantData, data)
	require.Equal(t, wantCells, cells, "%+v on %x", instructions[0].Operation, firstCells)
}

func sample(random *rand.Rand, kind types.Kind) uint64 {
	x := []uint64{0, 1, math.MaxUint64, 1 << (kind.Bits() - 1), 1<<(kind.Bits()-1) - 1, random.Uint64(), random.Uint64N(70)}[random.IntN(7)]
	if kind.IsFloat() {
		x = numeric.FromFloat64([]float64{0, 1.5, math.Inf(1), 4 * random.Float64()}[random.IntN(4)], kind)
	}
	if kind.Size() < 8 {
		return uint64(uint32(kind.Wrap(x)))
	}
	return x
}

func TestTranslatedArithmeticAgreesWithTheLoops(t *testing.T) {
	random, tried := rand.New(rand.NewPCG(1, 2)), 0
	try := func(o Operation, op lanes.Op) {
		for range 40 {
			cells := make([]uint64, 16)
			at := func(i int) unsafe.Pointer { return unsafe.Pointer(&cells[i]) }
			cells[1], cells[2], cells[3] = sample(random, o.Kind), sample(random, o.Kind), sample(random, o.Kind)
			if o.Name == "sqrt" {
				cells[2] = cells[1]
			}
			bothWays(t, cells, nil, Instruction{Code: Compute, Operation: o, Loop: op.One, Dst: at(8), A: at(1), B: at(2), C: at(3)})
		}
		tried++
	}
	for kind := types.Char; kind <= types.Double; kind++ {
		for _, name := range strings.Fields("add sub mul div and or xor shl shr rotate not neg min max choose sqrt eq ne lt le add_overflows sub_overflows mul_overflows") {
			result := kind
			if len(name) == 2 && name != "or" || strings.HasSuffix(name, "_overflows") {
				result = types.Int
			}
			if op, found := lanes.Lookup(name, kind); found {
				try(Operation{name, kind, result}, op)
			}
		}
		for to := types.Char; kind.IsInteger() && to <= types.ULong; to++ {
			try(Operation{"wrap", kind, to}, lanes.Convert(kind, to, numeric.DefaultRounding, false))
		}
	}
	assert.Greater(t, tried, 200)
}

func TestTranslatedAccessesStopWhereTheInterpreterDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		cells, data := []uint64{random.Uint64N(12) - 2, uint64(uint32(random.Int32N(12) - 4)), random.Uint64()}, make([]byte, 256)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		size := random.IntN(4)
		access := &Access{Constant: random.Uint64N(3) * 4, Limit: 64 - 8, Forbidden: 1<<size - 1, Spread: 1 + 3*random.Uint64N(2)}
		access.Terms[0] = Term{At: unsafe.Pointer(&cells[0]), IsWide: true, Scale: 3 + random.Uint64N(6), Highest: math.MaxUint64}
		access.Terms[1] = Term{At: unsafe.Pointer(&cells[1]), Bias: random.Int32N(3) - 1, Mask: math.MaxUint64 >> (32 * random.IntN(2)), Scale: 8, Highest: -random.Uint64N(2) | 4}
		value := unsafe.Pointer(&cells[2])
		move := Instruction{Code: Load8 + Code(size+4*random.IntN(2)), Dst: value, A: value, Data: data, Gap: 4 * int(access.Spread)}
		bothWays(t, cells, data, Instruction{Code: Locate, Access: access}, move)
	}
}

func TestALoopStopsAtItsBudget(t *testing.T) {
	cells := []uint32{0, 1, 1 << 30}
	counter, one, end := unsafe.Pointer(&cells[0]), unsafe.Pointer(&cells[1]), unsafe.Pointer(&cells[2])
	m := &Machine{Blocks: make([]Block, 2)}
	loop := &m.Blocks[0]
	*loop = Block{Cost: 10, Next: loop, Other: &m.Blocks[1], Instructions: []Instruction{
		{Code: CodeFor("add", types.Int), Operation: Operation{"add", types.Int, types.Int}, Dst: counter, A: counter, B: one},
		{Code: IfLess, A: counter, B: end},
	}}
	meter := &Meter{Budget: 1_000_000}
	for meter.Spent+loop.Cost <= meter.Budget {
		_, _, next := m.Run(meter, loop, 0)
		require.Same(t, loop, next)
		meter.Spent += loop.Cost // as a caller does who enters the next block
	}
	assert.InDelta(t, meter.Budget/loop.Cost, cells[0], 1)
}
