package msanrt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/testing/randomkernel"
	"github.com/clvalidate/clvalidate/msanrt"
)

// For a longer run, which keeps the source of each failure:
//
//	go test ./msanrt -run Random -artifacts -timeout 0 -random.first 5000 -random.count 1000
var (
	firstSeed    = flag.Uint64("random.first", 0, "the first seed of the random programs")
	programCount = flag.Int("random.count", 0, "how many random programs each test tries in each mode, in place of its quick slice")
	batchSize    = flag.Int("random.batch", 0, "how many random programs share a source, in place of each test's own choice")
)

// batch is a source of random programs.
type batch struct {
	randomkernel.Source
	count int
	// isGeneric asks for generic pointers.
	isGeneric bool
}

func (b batch) options(defines ...string) clvalidate.Options {
	if b.isGeneric {
		return clvalidate.Options{Std: "CL2.0", Defines: append(defines, "GENERIC"), NoWarnings: true}
	}
	return clvalidate.Options{Defines: defines, NoWarnings: true}
}

// eachBatch tries so many programs, unless the flags say otherwise.
func eachBatch(t *testing.T, mode randomkernel.Mode, count, size int, try func(*testing.T, batch)) {
	if *programCount > 0 {
		count = *programCount
	}
	if *batchSize > 0 {
		size = *batchSize
	}
	for done := 0; done < count; done += size {
		seed, size := *firstSeed+uint64(done), min(size, count-done)
		t.Run(fmt.Sprint(mode, seed), func(t *testing.T) {
			b := batch{Source: randomkernel.Generate(mode, seed, size), count: size, isGeneric: seed/uint64(size)%4 == 3}
			t.Cleanup(func() {
				if t.Failed() {
					assert.NoError(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "random.cl"), []byte(b.Text), 0o644))
				}
			})
			try(t, b)
		})
	}
}

// memory is the buffers of a launch.
type memory struct{ hashes, totals, scratch, in []byte }

func (b batch) memory() memory {
	m := memory{
		hashes: make([]byte, 8*b.Items*b.count), totals: make([]byte, 4*randomkernel.Totals*b.count),
		scratch: make([]byte, randomkernel.ScratchBytes*b.Items*b.count), in: make([]byte, 4*randomkernel.Inputs),
	}
	random := rand.NewChaCha8([32]byte{})
	_, _ = random.Read(m.in) // it cannot fail
	for _, edge := range []uint32{0x7fffffff, 0x80000000, 0xffffffff, 0xfffffffe, 0, 1, 2, 3, 4, 7, 8, 9, 16, 17, 32, 128, 255, 256} {
		copy(m.in[4*(random.Uint64()%randomkernel.Inputs):], clvalidate.ValueOf(edge))
	}
	perProgram := randomkernel.ScratchBytes * b.Items
	_, _ = random.Read(m.scratch[:perProgram])
	copy(m.scratch, slices.Repeat(m.scratch[:perProgram], b.count))
	return m
}

// results has, for each program, its hashes and then its totals.
func (m memory) results() (results [][]uint64) {
	totals := clvalidate.ElementsOf[uint32](m.totals)
	all := clvalidate.ElementsOf[uint64](m.hashes)
	for hashes := range slices.Chunk(all, len(all)*randomkernel.Totals/len(totals)) {
		for _, total := range totals[len(results)*randomkernel.Totals:][:randomkernel.Totals] {
			hashes = append(hashes, uint64(total))
		}
		results = append(results, hashes)
	}
	return results
}

func assertSameResults(t *testing.T, want, got memory, of string) {
	t.Helper()
	wanted := want.results()
	for i, result := range got.results() {
		for at := range result {
			if !assert.Equal(t, wanted[i][at], result[at], "%s: result %d of program %d in the source", of, at, i) {
				break
			}
		}
	}
}

func assertSameFaults(t *testing.T, want, got []randomkernel.Fault) {
	t.Helper()
	only := func(in, notIn []randomkernel.Fault) []randomkernel.Fault {
		return slices.DeleteFunc(slices.Clone(in), func(f randomkernel.Fault) bool { return slices.Contains(notIn, f) })
	}
	assert.Empty(t, only(want, got), "missed")
	assert.Empty(t, only(got, want), "unexpected")
}

// sanitized runs the batch on the embedded engine or a device.
func (b batch) sanitized(t *testing.T, how msanrt.Options, defines ...string) (memory, []randomkernel.Fault) {
	t.Helper()
	m := b.memory()
	return m, b.findings(t, b.Text, defines, how, m.args())
}

func (m memory) args() []msanrt.Arg {
	return []msanrt.Arg{
		&msanrt.Buffer{Data: m.hashes}, &msanrt.Buffer{Data: m.totals}, &msanrt.Buffer{Data: m.scratch}, &msanrt.Buffer{Data: m.in},
		msanrt.Local(4 * randomkernel.Spare), clvalidate.ValueOf(int64(0)),
	}
}

// lengths has those of the pointer arguments, in elements.
func (m memory) lengths() []int {
	return []int{len(m.hashes) / 8, len(m.totals) / 4, len(m.scratch), randomkernel.Inputs, randomkernel.Spare}
}

func (b batch) hardened(t *testing.T) string {
	t.Helper()
	rewritten, diagnostics, err := clvalidate.Rewrite("random.cl", []byte(b.Text), b.options(), clvalidate.RewriteOptions{})
	require.NoError(t, err)
	require.NotNil(t, rewritten, "%v", diagnostics)
	return rewritten.Source
}

// hardenedOnEngine sanitizes the hardened form, in which there must be nothing to find.
func (b batch) hardenedOnEngine(t *testing.T) memory {
	t.Helper()
	m := b.memory()
	args := m.args()
	for i, length := range m.lengths() {
		args = slices.Insert(args, 2*i+1, msanrt.Arg(clvalidate.ValueOf(uint64(length))))
	}
	assert.Empty(t, b.findings(t, b.hardened(t), nil, msanrt.Options{}, args), "in the hardened form")
	return m
}

func (b batch) findings(t *testing.T, source string, defines []string, how msanrt.Options, args []msanrt.Arg) []randomkernel.Fault {
	t.Helper()
	launch := msanrt.Launch{Kernel: "k", Global: []uint64{uint64(b.Items)}, Local: []uint64{uint64(b.GroupSize)}, Args: args}
	result, diagnostics, err := clvalidate.Run(t.Context(), "random.cl", []byte(source), b.options(defines...), how, launch)
	require.NoError(t, err)
	require.NotNil(t, result, "%v", diagnostics)
	var faults []randomkernel.Fault
	for _, finding := range result.Findings {
		fault := randomkernel.Fault{Rule: finding.Rule, Line: finding.Line}
		notes := slices.DeleteFunc(finding.Notes, func(n diag.Diagnostic) bool { return strings.Contains(n.Message, "macro") })
		if finding.Rule == "uninitialized" && len(notes) > 0 {
			fault.Origin = notes[0].Line
		}
		faults = append(faults, fault)
	}
	return faults
}

// happened returns the planted faults that the programs say they made.
func (b batch) happened(m memory) (faults []randomkernel.Fault) {
	for i, fault := range b.Faults {
		if m.results()[i][b.Items] != 0 {
			faults = append(faults, fault)
		}
	}
	return faults
}

func TestRandomCleanProgramsHaveNoFinding(t *testing.T) {
	eachBatch(t, randomkernel.Clean, 30, 1, func(t *testing.T, b batch) {
		plain, faults := b.sanitized(t, msanrt.Options{})
		assert.Empty(t, faults)
		watched, faults := b.sanitized(t, msanrt.Options{DataRaces: true})
		assert.Empty(t, faults)
		assertSameResults(t, plain, watched, "with race detection")
		assertSameResults(t, plain, b.hardenedOnEngine(t), "hardened")
	})
}

func TestRandomPlantedFaultsAreFound(t *testing.T) {
	tried, made := 0, map[string]int{}
	eachBatch(t, randomkernel.Planted, 100, 1, func(t *testing.T, b batch) {
		require.Len(t, b.Faults, b.count)
		m, faults := b.sanitized(t, msanrt.Options{})
		assertSameFaults(t, b.happened(m), faults)
		tried += b.count
		for _, fault := range b.happened(m) {
			made[fault.Rule]++
		}
	})
	t.Logf("of %d programs, these made their fault: %v", tried, made)
	if tried >= 100 {
		assert.Len(t, made, 5)
	}
}

// A check that an analysis removes wrongly is still there in the opaque form.
func TestRandomWildProgramsLoseNoCheck(t *testing.T) {
	for _, mode := range []randomkernel.Mode{randomkernel.Wild, randomkernel.Forged} {
		eachBatch(t, mode, 40, 1, func(t *testing.T, b batch) {
			want, wanted := b.sanitized(t, msanrt.Options{}, "OPAQUE")
			got, faults := b.sanitized(t, msanrt.Options{})
			assertSameFaults(t, withoutUninitialized(wanted), withoutUninitialized(faults))
			assertSameResults(t, want, got, "with analyses")
			if hardened := b.hardenedOnEngine(t); mode == randomkernel.Wild {
				b.assertContains(t, hardened)
			}
		})
	}
}

// assertContains checks that the hardened form reads zero and drops writes just where the sanitizer does.
func (b batch) assertContains(t *testing.T, hardened memory) {
	t.Helper()
	want, _ := b.sanitized(t, msanrt.Options{}, "OPAQUE", "FLAT")
	assertSameResults(t, want, hardened, "hardened")
}

// withoutUninitialized drops the findings that depend on how an index is spelled.
func withoutUninitialized(faults []randomkernel.Fault) []randomkernel.Fault {
	return slices.DeleteFunc(faults, func(f randomkernel.Fault) bool { return f.Rule == "uninitialized" })
}
