package msanrt_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/msanrt"
)

const raceWords = `#define L barrier(CLK_LOCAL_MEM_FENCE);
#define G barrier(CLK_GLOBAL_MEM_FENCE);
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE);
#define FLAG(at) ((global atomic_int *)g + (at))
#define LAST (get_global_size(0) - 1)
#define LOCKED(at, code) for (bool done = 0; !done;) if (!atomic_cmpxchg(g + at, 0, 1)) { FENCE code; FENCE atomic_xchg(g + at, 0); done = 1; }
`

// raceCases marks the lines that must be reported.
var raceCases = map[string]string{
	"own elements":         `g[i] = i; g[i] += 1;`,
	"own bytes":            `((global char *)g)[i] = i; ((global short *)g)[1024 + i] = ((global char *)g)[i];`,
	"own vectors":          `vstore3((int3)i, i, g); g[3 * i + 1] += vload3(i, g).z;`,
	"same value":           `g[0] = 7; ((global char *)g)[0] = 7;`,
	"same value, later":    `if (w == 0) { if (l == 0) g[0] = 1; G g[0] = 2; }`,
	"same byte of a value": `if (i == 0) g[0] = 0x1234; if (i == LAST) ((global char *)g)[1] = 0x12;`,
	"other byte of a value": `if (i == 0) g[0] = 0x1234;
		if (i == LAST) ((global char *)g)[1] = 0x34; // data-race`,
	"different values": `g[0] = i; // data-race`,
	"a value on its way": `if (i == 0) { g[0] = 1; g[0] = 2; }
		if (i == LAST) g[0] = 2; // data-race`,
	"a value before a barrier": `if (i == 0) g[0] = 1; G if (i == 1) g[0] = 2; G
		if (i == LAST) g[0] = 2; // data-race`,
	"overlapping vectors": `vstore4((int4)i, 0, g + 3 * i); // data-race`,
	"read of another group": `if (i == 0) g[0] = 1; G
		if (i == LAST) g[1] = g[0]; // data-race`,
	"read that own group's reads follow": `int x = 0; if (i == 0) x = g[0]; if (w == get_num_groups(0) - 1) x = g[0]; G
		if (i == LAST) g[0] = x + 1; // data-race`,
	"read that own read follows": `local int t[1]; if (!l) t[0] = 0; L int x = t[0];
		if (l == n - 1) t[0] = x + 1; // data-race`,
	"local barrier": `local int t[256]; t[l] = l; L g[i] = t[n - 1 - l]; L t[l] = 0;`,
	"global barrier on local memory": `local int t[256]; t[l] = l; G
		g[i] = t[n - 1 - l]; // data-race`,
	"local barrier on global memory": `g[i] = l; L
		g[2048 + i] = g[i ^ 1]; // data-race`,
	"fence alone": `g[i] = l; FENCE
		g[2048 + i] = g[i ^ 1]; // data-race`,
	"collective": `local int t[256]; t[l] = l; int x = work_group_reduce_add(l);
		g[i] = t[n - 1 - l] + x; // data-race`,
	"sub-group barrier": `local int t[256]; t[l] = l; sub_group_barrier(CLK_LOCAL_MEM_FENCE); g[i] = t[n - 1 - l];`,
	"pointer in memory": `global int *p[2] = {g, g + 1};
		*p[l & 1] = i; // data-race`,

	"atomics":          `atomic_add(g, i); g[1 + i] = atomic_max(g, 3);`,
	"failed exchanges": `g[1 + i] = atomic_cmpxchg(g, 5, 6) + g[0];`,
	"read of a counter": `atomic_inc(g);
		if (i == LAST) g[1] = g[0]; // data-race`,
	"lock":       `LOCKED(0, g[1]++)`,
	"many locks": `LOCKED(i % 50, g[50 + i % 50]++) LOCKED(i % 7, g[50 + i % 7]++)`,
	"local lock": `local int lock, sum; if (!l) lock = sum = 0; L
		while (atomic_xchg(&lock, 1)); mem_fence(CLK_LOCAL_MEM_FENCE); sum++; mem_fence(CLK_LOCAL_MEM_FENCE); atomic_xchg(&lock, 0);
		L g[i] = sum;`,
	"two locks for one sum":   `LOCKED(i % 2, g[2]++) // data-race`,
	"lock without fences":     `for (bool done = 0; !done;) if (!atomic_cmpxchg(g, 0, 1)) { g[1]++; atomic_xchg(g, 0); done = 1; } // data-race`,
	"lock that a group takes": `if (!l) while (atomic_cmpxchg(g, 0, 1)); G g[1 + l]++; G if (!l) atomic_xchg(g, 0);`,
	"last group": `local int isLast; if (!l) { g[2 + w] = w; FENCE isLast = atomic_inc(g) == get_num_groups(0) - 1; } L
		if (isLast && l == n - 1) { for (int j = 0; j <= w; j++) g[1] += g[2 + j]; g[0] = 0; }`,
	"last group, all write": `local int isLast; g[2 + i] = i; FENCE L if (!l) isLast = atomic_inc(g) == get_num_groups(0) - 1; L
		if (isLast) g[2048 + l] = g[2 + l];`,
	"write after the fence": `if (i == 0) { FENCE g[1] = 1; atomic_xchg(g, 1); }
		if (i == LAST && atomic_or(g, 0)) g[2] = g[1]; // data-race`,
	"release and acquire": `if (i == 0) { g[1] = 1; atomic_store_explicit(FLAG(0), 1, memory_order_release); }
		if (i == LAST && atomic_load_explicit(FLAG(0), memory_order_acquire)) g[2] = g[1];`,
	"relay": `if (i == 0) { g[2] = 1; atomic_store(FLAG(0), 1); } if (i == 1 && atomic_load(FLAG(0))) atomic_store(FLAG(1), 1);
		if (i == LAST && atomic_load(FLAG(1))) g[2]++;`,
	"relaxed with fences": `if (i == 0) { g[1] = 1; atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
			atomic_store_explicit(FLAG(0), 1, memory_order_relaxed); }
		if (i == LAST && atomic_load_explicit(FLAG(0), memory_order_relaxed)) {
			atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device); g[2] = g[1]; }`,
	"relaxed store": `if (i == 0) { g[1] = 1; atomic_store_explicit(FLAG(0), 1, memory_order_relaxed); }
		if (i == LAST && atomic_load(FLAG(0))) g[2] = g[1]; // data-race`,
	"relaxed load": `if (i == 0) { g[1] = 1; atomic_store(FLAG(0), 1); }
		if (i == LAST && atomic_load_explicit(FLAG(0), memory_order_relaxed)) g[2] = g[1]; // data-race`,
	"flag": `while (atomic_flag_test_and_set((global atomic_flag *)g)); g[1]++; atomic_flag_clear((global atomic_flag *)g);`,

	"copies": `local int t[256]; event_t e = async_work_group_copy(t, g + w * n, n, 0); wait_group_events(1, &e);
		t[n - 1 - l] += l; L e = async_work_group_copy(g + w * n, t, n, 0); wait_group_events(1, &e); g[i ^ 1]++;`,
	"read before the wait": `local int t[256]; event_t e = async_work_group_copy(t, g, n, 0); L
		g[2048 + i] = t[l]; // data-race
		wait_group_events(1, &e);`,
	"copy without a barrier": `local int t[256]; t[l] = l;
		event_t e = async_work_group_copy(g + w * n, t, n, 0); // data-race
		wait_group_events(1, &e);`,
	"wait for the other copy": `local int t[256], u[256]; event_t e = async_work_group_copy(t, g, n, 0), f = async_work_group_copy(u, g, n, 0);
		wait_group_events(1, &e); g[2048 + i] = t[l];
		g[2048 + i] = u[l]; // data-race
		wait_group_events(1, &f);`,
	"wait as a barrier": `local int t[256], u[256]; event_t e = async_work_group_copy(t, g, n, 0); u[l] = l; wait_group_events(1, &e);
		g[2048 + i] = u[l ^ 1]; // data-race`,
}

func TestEngineRaces(t *testing.T) {
	for name, body := range raceCases {
		for _, shape := range [][2]uint64{{8, 4}, {576, 48}, {512, 256}} {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				source := raceWords + inKernel(body)
				result, _ := trial{source: source, global: shape[:1], local: shape[1:], ints: 4096, options: msanrt.Options{DataRaces: true}}.run(t)
				assert.Equal(t, marked(source), slices.Compact(placesOf(result)))
			})
		}
	}
}

func TestEngineRaceNamesBothAccesses(t *testing.T) {
	source := inKernel("if (i == 3) atomic_inc(g + 2);\nif (i >= 600) g[i] = ((global char *)g)[9];")
	result, _ := trial{source: source, global: sizes(640), local: sizes(64), ints: 640, options: msanrt.Options{DataRaces: true}}.run(t)
	require.Len(t, result.Findings, 1)
	f := result.Findings[0]
	assert.Equal(t, "read of 1 byte at offset 9 of 'g' races with an atomic write by another work-item", f.Message)
	assert.Equal(t, []uint64{600, 40}, []uint64{f.GlobalID[0], f.WorkItems})
	assert.Equal(t, 2, f.Notes[0].Line)
	assert.Contains(t, f.Notes[0].Message, "atomic write by the work-item with global id (3)")
}

func TestEngineRaceThroughTwoParameters(t *testing.T) {
	program := sanitizeForEngine(t, `kernel void k(global const int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0) ^ 1] + 1; }`)
	first, second := clvalidate.BufferOf(make([]int32, 2)), clvalidate.BufferOf(make([]int32, 2))
	for out, findings := range map[*msanrt.Buffer]int{first: 1, second: 0} {
		result, err := msanrt.Run(t.Context(), program, msanrt.Launch{Kernel: "k", Global: sizes(2), Args: []msanrt.Arg{first, out}}, msanrt.Options{DataRaces: true})
		require.NoError(t, err)
		assert.Len(t, result.Findings, findings)
	}
}

func TestEngineSpinLocksEnd(t *testing.T) {
	for name, body := range map[string]string{
		"taken in a loop":  `LOCKED(0, g[1]++)`,
		"waited for":       `while (atomic_cmpxchg(g, 0, 1)); FENCE g[1]++; FENCE atomic_xchg(g, 0);`,
		"by goto":          `again: if (atomic_xchg(g, 1)) goto again; FENCE g[1]++; FENCE atomic_xchg(g, 0);`,
		"in a function":    `take(g); g[1]++; FENCE atomic_xchg(g, 0);`,
		"tried in a call":  `while (!tried(g)); g[1]++; FENCE atomic_xchg(g, 0);`,
		"by ticket":        `int ticket = atomic_inc(g); while (atomic_or(g + 2, 0) != ticket); g[1]++; FENCE atomic_inc(g + 2);`,
		"in reverse order": `local int turn; turn = n - 1; L while (atomic_or(&turn, 0) != l); atomic_inc(g + 1); atomic_dec(&turn);`,
	} {
		source := raceWords + "void take(global int *lock) { while (atomic_xchg(lock, 1)); }\nbool tried(global int *lock) { return !atomic_xchg(lock, 1); }\n" + inKernel(body)
		for _, local := range []uint64{1, 64, 256} {
			for _, races := range []bool{false, true} {
				t.Run(fmt.Sprint(name, " ", local, " ", races), func(t *testing.T) {
					assert.EqualValues(t, 512, trial{source: source, global: sizes(512), local: sizes(local), options: msanrt.Options{DataRaces: races}}.clean(t)[1])
				})
			}
		}
	}
}

// In lock step, both would raise their flags, see the other's and give way, for ever.
func TestEngineBreaksLockStep(t *testing.T) {
	for _, rival := range []int{32, 64, 128} {
		source := inKernel(fmt.Sprintf(`if (i != 0 && i != %d) return;
			int me = i != 0, isContended;
			do {
				atomic_xchg(g + me, 1);
				isContended = atomic_or(g + !me, 0);
				atomic_xchg(g + me, 0);
			} while (isContended);
			atomic_inc(g + 2);`, rival))
		assert.EqualValues(t, 2, trial{source: source, global: sizes(256), local: sizes(32)}.clean(t)[2], "work-items 0 and %d", rival)
	}
}

func TestEngineRaceBudget(t *testing.T) {
	tr := trial{source: inKernel(`g[i] = i;`), global: sizes(1 << 18), ints: 1 << 18, options: msanrt.Options{DataRaces: true, MaxMemory: 2 << 20}}
	_, _, err := tr.try(t)
	require.ErrorContains(t, err, "race detection needs more than the memory budget")
	tr.options.MaxMemory = 4 << 20
	tr.clean(t)
	// A buffer that the kernel never writes costs nothing.
	tr.source, tr.options.MaxMemory = strings.Replace(tr.source, "g[i] = i", `if (g[i]) printf("set")`, 1), 1<<20
	tr.clean(t)
}

// touch is a load or a store by some work-items, or else a barrier.
type touch struct {
	isBarrier, writes bool
	// Work-items whose id is phase modulo period access 1<<shift bytes, at their id times stride plus start, modulo 64 elements.
	period, phase, stride, start, shift int
}

// mustRace decides by comparing every pair of accesses. Every store has a value of its own.
func mustRace(touches []touch, global, local int) bool {
	type access struct {
		item, epoch, from, to int
		writes                bool
	}
	var all []access
	epoch := 0
	for _, c := range touches {
		if c.isBarrier {
			epoch++
			continue
		}
		for item := c.phase; item < global; item += c.period {
			from := (item*c.stride + c.start) % 64 << c.shift
			next := access{item, epoch, from, from + 1<<c.shift, c.writes}
			if slices.ContainsFunc(all, func(a access) bool {
				return a.item != item && (a.writes || c.writes) && a.from < next.to && from < a.to && (a.epoch == epoch || a.item/local != item/local)
			}) {
				return true
			}
			all = append(all, next)
		}
	}
	return false
}

func TestEngineRacesAgreeWithEveryPair(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(5, 6)), map[bool]int{}
	for range 400 {
		local := []int{2, 8, 32, 64}[random.IntN(4)]
		global := min(local<<random.IntN(2), 64)
		touches, body, stores := make([]touch, 2+random.IntN(6)), "long sum = 0;", 0
		for n := range touches {
			c := touch{random.IntN(3) == 0, stores < 3 && random.IntN(3) == 0, 1, 0, random.IntN(2), random.IntN(2), 2}
			if random.IntN(2) == 0 {
				c.period, c.phase, c.shift = global, random.IntN(global), random.IntN(4)
			}
			place := fmt.Sprintf("((global %s *)g)[(i * %d + %d) %% 64]", []string{"char", "short", "int", "long"}[c.shift], c.stride, c.start)
			switch touches[n] = c; {
			case c.isBarrier:
				body += "\nG"
			case c.writes:
				stores++
				body += fmt.Sprintf("\nif (i %% %d == %d) %s = (%d + i) * 0x0101010101010101UL;", c.period, c.phase, place, 64*stores)
			default:
				body += fmt.Sprintf("\nif (i %% %d == %d) sum += %s;", c.period, c.phase, place)
			}
		}
		tr := trial{source: raceWords + inKernel(body+"\ng[128 + i] = sum;"), global: sizes(uint64(global)), local: sizes(uint64(local)), ints: 256, options: msanrt.Options{DataRaces: true}}
		result, _ := tr.run(t)
		want := mustRace(touches, global, local)
		require.Equal(t, want, len(result.Findings) > 0, "%d in groups of %d:\n%s", global, local, body)
		verdicts[want]++
	}
	assert.Greater(t, min(verdicts[false], verdicts[true]), 80)
}
