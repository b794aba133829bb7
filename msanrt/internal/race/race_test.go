package race

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	testGroups, testGroupSize, testSubGroupSize = 2, 4, 2
	testLanes, testCells                        = testGroups * testGroupSize, 24
)

func newTestDetector(space Space, config Config) (*Detector, *Region) {
	config.GroupSize, config.SubGroupSize, config.Groups, config.Budget = testGroupSize, testSubGroupSize, testGroups, 1<<20
	d := New(config)
	r := d.NewRegion(space, testGroups*testCells, 1)
	startBatch(d)
	return d, r
}

func startBatch(d *Detector) {
	d.StartBatch()
	for g := range testGroups {
		d.StartGroup(g, uint64(g), testGroupSize)
	}
}

// history finds races by comparing each access with every earlier one.
type history struct {
	accesses []pastAccess
	barriers int
}

type pastAccess struct {
	kind                 Kind
	lane, cell, barriers int
}

func (h *history) touch(kind Kind, lane, cell int) (races bool) {
	for _, old := range h.accesses {
		isOrdered := old.lane == lane || old.lane/testGroupSize == lane/testGroupSize && old.barriers < h.barriers
		conflict := (old.kind|kind)&Write != 0 && min(old.kind, kind) < AtomicRead
		races = races || old.cell == cell && conflict && !isOrdered
	}
	h.accesses = append(h.accesses, pastAccess{kind, lane, cell, h.barriers})
	return races
}

// Each detector sees a few programs again and again, so that later batches follow the memo and leave it midway.
func TestFirstRaceIsThatOfAnExhaustiveSearch(t *testing.T) {
	racy, clean := 0, 0
	for seed := range uint64(400) {
		space := Space(seed % 2)
		d, r := newTestDetector(space, Config{Scopes: 1 << Device})
		for batch := range uint64(6) {
			if space == Global {
				d, r = newTestDetector(space, Config{Scopes: 1 << Device})
			}
			startBatch(d)
			if runsIntoRace(t, d, r, seed, batch%3) {
				racy++
			} else {
				clean++
			}
		}
	}
	assert.Greater(t, min(racy, clean), 200, "both verdicts must be common")
}

// runsIntoRace runs a random program until its first race. Its variants share their first statements.
func runsIntoRace(t *testing.T, d *Detector, r *Region, seed, variant uint64) bool {
	random, h := rand.New(rand.NewPCG(seed, 0)), history{}
	for site := range 10 {
		if site == 4 {
			random = rand.New(rand.NewPCG(seed, variant+1))
		}
		if random.IntN(3) == 0 {
			d.BatchBarrier(testGroups, 1<<r.space)
			h.barriers++
			continue
		}
		a, active := Access{Kind: Kind(random.IntN(int(kinds))), Site: site}, random.Uint64N(1<<testLanes)
		offsets, want := Offsets{Lanes: make([]uint32, 64), Cells: 1}, false
		for rest := active; rest != 0; rest &= rest - 1 {
			lane, cell := bits.TrailingZeros64(rest), random.IntN(testCells)
			if r.space == Local {
				cell += lane / testGroupSize * testCells
			} else {
				cell += random.IntN(2) * testCells
			}
			offsets.Lanes[lane] = uint32(cell)
			want = h.touch(a.Kind, lane, cell) || want
		}
		left, got := []uint64{active}, false
		d.TouchOrdered(r, a, offsets, left, []uint64{active})
		for rest := left[0]; rest != 0; rest &= rest - 1 {
			lane := bits.TrailingZeros64(rest)
			got = d.Touch(r, a, lane, uint64(offsets.Lanes[lane]), false) != nil || got
		}
		require.Equal(t, want, got, "seed %d, variant %d, statement %d", seed, variant, site)
		if got {
			return true
		}
	}
	return false
}

// The quick way may leave more lanes than it must, but has to find the first race where Touch alone does.
func TestCopiesRaceAlikeBothWays(t *testing.T) {
	racy := 0
	for seed := range uint64(4000) {
		slow, quick := firstRaceWithCopies(seed, false), firstRaceWithCopies(seed, true)
		require.Equal(t, slow, quick, "seed %d", seed)
		if slow >= 0 {
			racy++
		}
	}
	assert.InDelta(t, 2000, racy, 1500, "both verdicts must be common")
}

// firstRaceWithCopies returns the statement of a random program that races first, or -1.
func firstRaceWithCopies(seed uint64, isQuick bool) int {
	d, r := newTestDetector(Space(seed%2), Config{Scopes: 1 << Device})
	random := rand.New(rand.NewPCG(seed, 0))
	for site := range 16 {
		choice, event := random.IntN(5), random.Uint64N(2)
		for g := range testGroups {
			switch choice {
			case 0:
				d.FinishCopies(g, event)
			case 1:
				d.StartCopy(g, event)
			}
		}
		if choice == 2 {
			d.BatchBarrier(testGroups, 1<<r.space)
		}
		if choice == 0 || choice == 2 {
			continue
		}
		a, left := Access{Kind: Kind(random.IntN(2)), Site: site, IsCopy: choice == 1}, []uint64{random.Uint64() & random.Uint64N(1<<testLanes)}
		offsets := Offsets{Lanes: make([]uint32, 64), Cells: 1}
		for lane := range testLanes {
			offsets.Lanes[lane] = uint32(random.IntN(testCells) + lane/testGroupSize*testCells)
		}
		if isQuick {
			d.TouchOrdered(r, a, offsets, left, []uint64{left[0]})
		}
		for rest := left[0]; rest != 0; rest &= rest - 1 {
			if lane := bits.TrailingZeros64(rest); d.Touch(r, a, lane, uint64(offsets.Lanes[lane]), false) != nil {
				return site
			}
		}
	}
	return -1
}

func TestSubGroupBarrierOrdersItsMembersAlone(t *testing.T) {
	d, r := newTestDetector(Local, Config{HasSubGroupBarriers: true})
	require.Nil(t, d.Touch(r, Access{Kind: Write, Site: 7}, 0, 0, false))
	d.SubGroupBarrier(0, 1<<Local)
	assert.Nil(t, d.Touch(r, Access{Kind: Read}, 1, 0, false))
	assert.Equal(t, &Earlier{Access: Access{Kind: Write, Site: 7}}, d.Touch(r, Access{Kind: Read}, 2, 0, false))
}

func TestReleaseOrdersWithinItsScope(t *testing.T) {
	for scope, reachesOtherGroup := range map[Scope]bool{Device: true, WorkGroup: false} {
		d, r := newTestDetector(Global, Config{FollowsAtomics: true, Scopes: 1 << scope})
		require.Nil(t, d.Touch(r, Access{Kind: Write}, 0, 0, false))
		d.Synchronize(Location{}, Access{Kind: AtomicWrite}, 0, Order{Releases: true, Scope: scope})
		for lane, isOrdered := range map[int]bool{1: true, testGroupSize: reachesOtherGroup} {
			d.Synchronize(Location{}, Access{Kind: AtomicRead}, lane, Order{Acquires: true, Scope: scope})
			assert.Equal(t, isOrdered, d.Touch(r, Access{Kind: Read}, lane, 0, false) == nil, "scope %d, lane %d", scope, lane)
		}
		assert.NotNil(t, d.Touch(r, Access{Kind: Read}, 2, 0, false), "it has acquired nothing")
	}
}

func TestRegionOverTheBudgetIsRefused(t *testing.T) {
	d, _ := newTestDetector(Global, Config{})
	assert.Nil(t, d.NewRegion(Global, 1<<30, 1))
	assert.True(t, d.IsOverBudget())
}
