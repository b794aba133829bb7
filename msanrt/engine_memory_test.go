package msanrt_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/msanrt"
)

func valueOf(n uint64) msanrt.Value { return clvalidate.ValueOf(n) }

// shuffler writes a kernel that moves elements of many types between the address spaces. Some of
// its accesses are outside or misaligned, and some of its memory is never initialized.
type shuffler struct{ *rand.Rand }

func (s shuffler) oneOf(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s shuffler) index() string {
	return s.oneOf("0", "1", "j", "j + 1", "l & 3", "(l & 1) + j", "(size_t)(l & 3) - j", "(char)(l * 64) / 64 + 2", "(ulong)(l & 1) * 2 + (j & 1)",
		"(uint)(l % 3) + 0xffffffffu + 1", "(long)(l & 1) << 32", "l & 1 ? j : 3", "3L - (l & 1) - (uchar)j", "l % 11")
}

func (s shuffler) place(element string) string {
	base := s.oneOf("p", "q", "(t + 8 * l)", "(own + 8 * i)", "(l & 1 ? p : q)", "(j ? p : q)", "grid[j & 1]", "((char *)p + 2)")
	if element == "long" && s.IntN(2) == 0 {
		return s.oneOf("p["+s.index()+"]", "grid[l & 1]["+s.index()+"]")
	}
	return fmt.Sprintf("((%s *)%s)[%s]", element, base, s.index())
}

func (s shuffler) kernel() string {
	var body strings.Builder
	for range 12 {
		element := s.oneOf("char", "uchar", "short", "ushort", "int", "long", "long", "char4", "short2", "int3", "uchar3", "long2")
		part := s.oneOf("", ".y")
		if !strings.ContainsAny(element, "234") {
			part = ""
		}
		fmt.Fprintf(&body, "if (%s) %s%s = %s%[3]s ^ (%[5]s)(%s);\n", s.oneOf("1", "1", "l & 2", "l > j", "i > 70", "i == 2"),
			s.place(element), part, s.place(element), strings.TrimRight(element, "234"), s.oneOf("0", "j", "i * 77"))
	}
	return inKernel(`long p[8] __attribute__((aligned(64))), q[8] __attribute__((aligned(64))), grid[2][8];
		local long t[8 * 64] __attribute__((aligned(64)));
		global long *own = (global long *)g;
		for (int j = 0; j < 8 - ` + s.oneOf("0", "0", "2") + `; j++) own[8 * i + j] = t[8 * l + j] = p[j] = q[7 - j] = grid[0][j] = grid[1][j] = (i + j) * 0x123456789abcdL;
		for (int j = 0; j < 2; j++) {
		` + body.String() + `}
		for (int j = 0; j < 8; j++) own[8 * i + j] += t[8 * l + j] * 3 + p[j] * 5 + q[j] * 7 + grid[0][j] - grid[1][j];`)
}

// A traced run takes every access lane by lane, and presumes nothing about shadow.
func TestEngineLanesTogetherAgreeWithEachAlone(t *testing.T) {
	s, findings := shuffler{rand.New(rand.NewPCG(1, 2))}, 0
	for range 100 {
		local := []uint64{1, 20, 64}[s.IntN(3)]
		tr := trial{source: s.kernel(), global: sizes(local * uint64(1+s.IntN(4))), local: sizes(local), ints: 16 * 256, options: msanrt.Options{DataRaces: s.IntN(3) == 0}}
		together, got := tr.run(t)
		tr.options.Trace = io.Discard
		alone, want := tr.run(t)
		require.Equal(t, alone.Findings, together.Findings, tr.source)
		require.Equal(t, want, got, tr.source)
		findings += len(alone.Findings)
	}
	assert.Greater(t, findings, 100)
}

// Offsets are added in 32 bits where that is exact, so far ones must not wrap into the object.
func TestEngineFarOffsets(t *testing.T) {
	for _, index := range []string{"(long)l << 30", "(long)l << 32", "l * 0x40000000", "l * 0x80000000u", "-l", "l + (l ? far : 0)", "far * l", "far + l - 1"} {
		source := strings.Replace(inKernel("g["+index+"] = 1; // out-of-bounds"), "*g", "*g, long far", 1)
		result, got := trial{source: source, global: sizes(2), more: []msanrt.Arg{valueOf(1 << 30)}}.run(t)
		assert.Equal(t, marked(source), placesOf(result), index)
		assert.Equal(t, []int32{0, 0, 0}, got[1:], index)
	}
	source := strings.Replace(inKernel("(g + far)[l - far] = 1; (g - far * l)[far * l + 2] = 2;"), "*g", "*g, long far", 1)
	assert.Equal(t, []int32{1, 1, 2, 0}, trial{source: source, global: sizes(2), more: []msanrt.Arg{valueOf(1 << 40)}}.clean(t))
}

// Each work-item must compute the same in a batch as it does alone, however its neighbours branch.
func TestEngineDivergence(t *testing.T) {
	source := `int f(int x) { for (int j = 0; j < x % 4 && x != 6; j++) if (x + j == 11) return -j; return x * 3; }
	` + inKernel(`int sum = 0, last = i, j = 0;
		while (j < i % 7 || j == 9) { if (j++ == 2 && i & 8) continue; int kept = last; last = sum; sum += kept + f(j + i); }
		do switch (sum & 3) { case 0: sum += 5; case 1: last++; break; case 2: continue; default: goto out; } while (++j < 9 && !(sum > 900 || last < 3));
		sum = f(sum & 15);
	out:
		g[i] = sum * 31 + last * 7 + j;`)
	got := trial{source: source, global: sizes(300), local: sizes(100), ints: 300}.clean(t)
	program := sanitizeForEngine(t, source)
	launch, buffer := trial{global: sizes(1), ints: 300}.launch()
	for i := range uint64(300) {
		launch.Offset = sizes(i)
		_, err := msanrt.Run(t.Context(), program, launch, msanrt.Options{})
		require.NoError(t, err)
	}
	assert.Equal(t, clvalidate.ElementsOf[int32](buffer.Data), got)
}
