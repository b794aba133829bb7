// Package race finds accesses to the same byte that nothing orders.
//
// Work-items are numbered group by group, and a batch of groups runs at a time, one work-item
// to a lane. Each group has a clock, which ticks whenever it synchronizes. A record says who
// made an access and when. It comes before a later access if the same work-item made both, if
// a barrier of their group lies between them, or if it was released and then acquired.
//
// A barrier, a fence or an atomic orders only the work-items within its scope.
//
// For each kind of access, a cell of memory keeps the latest record and one rival: the latest
// of another work-item, from as far away as any that is not yet ordered. Where
// only barriers order accesses, whatever races with any record races with one of these two.
// Wherever something has to be forgotten, the detector errs toward finding no race.
package race

import (
	"math"
	"slices"
	"sort"
)

// Space is an address space that work-items share. Each is ordered on its own.
type Space uint8

// The spaces. Bit 1<<Space of a fence's flags names one.
const (
	Local Space = iota
	Global
	Image
	spaces
)

// Config describes the launches that a detector watches.
type Config struct {
	// Groups is those of a batch. SubGroupSize is GroupSize if a group is one sub-group.
	GroupSize, SubGroupSize, Groups int
	// IsLocalOnly says that there is no region in any other space.
	IsLocalOnly bool
	// FollowsAtomics says that the kernel can synchronize through them.
	FollowsAtomics bool
	// Scopes has a bit for each Scope of an atomic or a fence, and HasSubGroupBarriers tells of those.
	Scopes              uint8
	HasSubGroupBarriers bool
	// Budget bounds the bytes that are allocated.
	Budget int64
}

// Detector watches one batch after another. It is not safe for concurrent use.
type Detector struct {
	Config
	groupSize uint32
	groups    []group
	lanes     []lane
	local     []*Region
	// clocks has one for each space that is watched, or none.
	clocks    []clocks
	conflicts [kinds]uint8
	memo
}

// Scope is a set of work-items around one.
type Scope uint8

// The scopes, widest first.
const (
	Device Scope = iota
	WorkGroup
	SubGroup
	WorkItem
)

// between returns the narrowest scope around a work-item of g that has any other.
func (d *Detector) between(g *group, own, other uint32) Scope {
	size := uint32(d.SubGroupSize)
	switch {
	case other == own:
		return WorkItem
	case other-g.first >= d.groupSize:
		return Device
	case (other-g.first)/size == (own-g.first)/size:
		return SubGroup
	}
	return WorkGroup
}

type lane struct {
	item  uint32
	group *group
}

type group struct {
	slot       int
	first, now uint32
	// orderedUpTo is the time of the last barrier for each space.
	orderedUpTo [spaces]uint32
	// subGroupOrderedUpTo has the same for each sub-group, if there are such barriers.
	subGroupOrderedUpTo [][spaces]uint32
	isSingle            bool
	// copying lists the asynchronous copies under way. A copy is known by the time at which it started.
	copying  []copies
	lastCopy uint32
}

// copies is those of one event, started one after another.
type copies struct {
	event    uint64
	from, to uint32
}

// tick returns the time that ends. A clock that runs out stops, which orders everything from then on.
func (g *group) tick() uint32 {
	ended := g.now
	g.now = min(g.now, math.MaxUint32-1) + 1
	return ended
}

// New returns a detector with no region yet.
func New(config Config) *Detector {
	d := &Detector{Config: config, groupSize: uint32(config.GroupSize), groups: make([]group, config.Groups), conflicts: conflicts}
	d.lanes = make([]lane, d.Groups*d.GroupSize)
	for s := Local; s < spaces && d.FollowsAtomics && (s == Local || !d.IsLocalOnly); s++ {
		d.clocks = append(d.clocks, newClocks(len(d.lanes), d.Groups))
	}
	if d.Scopes&^(1<<Device) != 0 {
		d.conflicts[AtomicRead] |= 1 << AtomicWrite
		d.conflicts[AtomicWrite] |= 1<<AtomicRead | 1<<AtomicWrite
	}
	for g := 0; g < d.Groups && d.HasSubGroupBarriers; g++ {
		d.groups[g].subGroupOrderedUpTo = make([][spaces]uint32, (d.GroupSize+d.SubGroupSize-1)/d.SubGroupSize)
	}
	return d
}

// IsOverBudget reports whether memory has been refused, so that accesses have gone unrecorded.
func (d *Detector) IsOverBudget() bool { return d.Budget < 0 }

func (d *Detector) afford(bytes int64) bool {
	d.Budget -= bytes
	return d.Budget >= 0
}

// StartBatch forgets local memory. StartGroup must follow for each group of the batch.
func (d *Detector) StartBatch() {
	for _, r := range d.local {
		r.clear()
	}
	for s := range d.clocks {
		d.Budget += d.clocks[s].startBatch(Space(s))
	}
	d.restartMemo()
}

// StartGroup puts the launch's group with a number at place g of the batch.
func (d *Detector) StartGroup(g int, number uint64, members int) {
	own := &d.groups[g]
	clear(own.subGroupOrderedUpTo)
	*own = group{slot: g, first: uint32(number) * d.groupSize, now: 1, isSingle: members == 1, subGroupOrderedUpTo: own.subGroupOrderedUpTo}
	lanes := d.lanes[g*d.GroupSize:][:d.GroupSize]
	for i := 0; i < len(lanes) && lanes[len(lanes)-1] != (lane{own.first + d.groupSize - 1, own}); i++ {
		lanes[i] = lane{own.first + uint32(i), own}
	}
}

// BatchBarrier is a Barrier of each of the first so many groups, which are all that the batch has.
func (d *Detector) BatchBarrier(groups int, flags uint64) {
	isAfresh := flags>>Local&1 != 0 && !slices.ContainsFunc(d.groups[:groups], func(g group) bool { return len(g.copying) > 0 })
	if isAfresh {
		d.skipped = d.skipped[:0]
	}
	for g := range groups {
		d.Barrier(g, flags)
	}
	if isAfresh {
		d.restartMemo()
	}
}

// SubGroupBarrier is a Barrier of the sub-group that starts at a lane.
func (d *Detector) SubGroupBarrier(first int, flags uint64) {
	d.stopMemo()
	g := d.lanes[first].group
	ended, index := g.tick(), first-g.slot*d.GroupSize
	for s := range spaces {
		if flags>>s&1 != 0 {
			g.subGroupOrderedUpTo[index/d.SubGroupSize][s] = ended
		}
	}
	for s := range d.clocks {
		d.clocks[s].share(first, min(d.SubGroupSize, d.GroupSize-index), flags>>s&1 != 0)
	}
}

// orderedUpTo returns the time up to which barriers order another work-item's accesses before those of one in g.
func (d *Detector) orderedUpTo(g *group, own, other uint32, space Space) uint32 {
	if d.HasSubGroupBarriers && d.between(g, own, other) >= SubGroup {
		return max(g.orderedUpTo[space], g.subGroupOrderedUpTo[(own-g.first)/uint32(d.SubGroupSize)][space])
	}
	return g.orderedUpTo[space]
}

// Barrier orders what a group has done, in the spaces that flags name, before what it does next.
func (d *Detector) Barrier(g int, flags uint64) {
	d.stopMemo()
	ended := d.groups[g].tick()
	if flags>>Local&1 != 0 && len(d.groups[g].copying) == 0 {
		for _, r := range d.local {
			r.unsettled[g] = 0
		}
	}
	for s := range spaces {
		if flags>>s&1 != 0 {
			d.groups[g].orderedUpTo[s] = ended
		}
	}
	for s := range d.clocks {
		d.clocks[s].noteFences(g, d.GroupSize)
		d.clocks[s].share(g*d.GroupSize, d.GroupSize, flags>>s&1 != 0)
	}
}

// StartCopy begins an asynchronous copy, which is an agent of its own until its event is waited for.
func (d *Detector) StartCopy(slot int, event uint64) {
	d.stopMemo()
	g := &d.groups[slot]
	g.tick()
	g.lastCopy = g.tick()
	if last := len(g.copying) - 1; last >= 0 && g.copying[last].event == event {
		g.copying[last].to = g.lastCopy
	} else if cap(g.copying) > len(g.copying) || d.afford(32*int64(len(g.copying))) {
		g.copying = append(g.copying, copies{event, g.lastCopy, g.lastCopy})
	}
}

// FinishCopies orders the copies of an event before what their group does next.
func (d *Detector) FinishCopies(slot int, event uint64) {
	g := &d.groups[slot]
	g.copying = slices.DeleteFunc(g.copying, func(c copies) bool { return c.event == event })
}

func (g *group) isCopying(started uint32) bool {
	i := sort.Search(len(g.copying), func(i int) bool { return g.copying[i].to >= started })
	return i < len(g.copying) && g.copying[i].from <= started
}

// copiedUpTo returns the time up to which every copy that has started has been waited for.
func (g *group) copiedUpTo() uint32 {
	if len(g.copying) == 0 {
		return math.MaxUint32
	}
	return g.copying[0].from - 1
}
