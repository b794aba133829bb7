package exec

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

const (
	// turnsBeforeYield is how often lanes go round a loop on an atomic before the others get a turn.
	// An atomic that changes nothing counts as many turns.
	turnsBeforeYield = 64
	futileTurns      = turnsBeforeYield / 2
	// turnsInLockStep is how often all lanes go round such a loop together, before some get a turn ahead.
	turnsInLockStep = 64 * turnsBeforeYield
	// stepsBetweenChecks is how often a batch looks for cancellation.
	stepsBetweenChecks = 1 << 20
	nowhere            = math.MaxInt
)

// scheduler says which lanes run, and where the others wait.
type scheduler struct {
	block            *compile.Block
	launched, active mask
	// The count active lanes lie among span lanes from first on, which starts a mask word.
	first, span, count int

	// ready lists the blocks that have lanes in waiting, last first.
	ready   []int
	waiting []mask
	// arrived holds the lanes at barriers in order of arrival, and yielded those that wait for a turn.
	arrived, yielded []parked
	// earliest is the first ready block, and horizon the first that any inactive lane is at.
	earliest, horizon int

	// taken holds the lanes whose test was not 0, unless verdict is uniform.
	taken, rest mask
	verdict     verdict
	// present is room for the lanes of one team.
	present []int

	spent, nextCheck, turns uint64
	// staggers counts the times that lock step was broken.
	staggers int
	// enteredAt has the steps that were spent when each loop was last entered.
	enteredAt []uint64
	lastGoto  *ir.Site
}

type verdict uint8

const (
	noneTake verdict = iota
	allTake
	someTake
)

type parked struct {
	block *compile.Block
	lanes mask
}

func (w *worker) initScheduler() {
	w.scheduler = scheduler{
		launched: w.newMask(), active: w.newMask(), taken: w.newMask(), rest: w.newMask(),
		waiting: make([]mask, len(w.code.Blocks)), enteredAt: make([]uint64, w.code.Loops),
	}
}

// schedule runs a batch, and reports whether it got to its end.
func (w *worker) schedule() bool {
	for _, index := range w.ready {
		clear(w.waiting[index])
	}
	w.ready, w.arrived, w.yielded, w.spent, w.nextCheck, w.turns = w.ready[:0], nil, nil, 0, min(stepsAlone, w.MaxSteps), 0
	w.staggers = 0
	w.wait(w.code.Entry, w.launched)
	for w.resume() {
		for b := w.block; b != nil; b = w.leave(b) {
			w.block = b
			if b.Index >= w.earliest {
				w.wait(b, w.active)
				break
			}
			w.spent += b.StepsFor(w.span, w.count)
			if w.spent > w.nextCheck && !w.mayGoOn() {
				return false
			}
			if w.interpreter != nil {
				b = w.interpret(b)
			} else {
				w.execute(w.stepsOf(b))
			}
			if w.halted {
				return false
			}
		}
	}
	return !w.halted
}

// wait leaves lanes at a block.
func (w *worker) wait(b *compile.Block, lanes mask) {
	if w.waiting[b.Index] == nil {
		w.waiting[b.Index] = w.newMask()
	}
	w.waiting[b.Index].addAll(lanes)
	at := len(w.ready)
	for at > 0 && w.ready[at-1] < b.Index {
		at--
	}
	if at == 0 || w.ready[at-1] != b.Index {
		w.ready = slices.Insert(w.ready, at, b.Index)
	}
	w.earliest, w.horizon = min(w.earliest, b.Index), min(w.horizon, b.Index)
}

// resume activates the lanes of the earliest block, and reports whether there are any.
func (w *worker) resume() bool {
	if len(w.ready) == 0 {
		w.releaseGroups(len(w.yielded) == 0)
		for _, p := range w.yielded {
			w.wait(p.block, p.lanes)
		}
		w.yielded = w.yielded[:0]
		if len(w.ready) == 0 || w.halted {
			return false
		}
	}
	index := w.ready[len(w.ready)-1]
	w.ready, w.block, w.earliest = w.ready[:len(w.ready)-1], w.code.Blocks[index], nowhere
	clear(w.active)
	w.active, w.waiting[index] = w.waiting[index], w.active
	if len(w.ready) > 0 {
		w.earliest = w.ready[len(w.ready)-1]
	}
	w.horizon = w.earliest
	for _, p := range w.arrived {
		w.horizon = min(w.horizon, p.block.Index)
	}
	for _, p := range w.yielded {
		w.horizon = min(w.horizon, p.block.Index)
	}
	w.measure()
	return true
}

func (w *worker) measure() {
	w.count = 0
	for i, word := range w.active {
		if word != 0 {
			if w.count == 0 {
				w.first = 64 * i
			}
			w.count, w.span = w.count+bits.OnesCount64(word), 64*i+bits.Len64(word)-w.first
		}
	}
}

func (w *worker) test(condition *register, isOpposite bool) {
	if condition.isUniform() {
		w.verdict = noneTake
		if (condition.get(0) != 0) != isOpposite {
			w.verdict = allTake
		}
		return
	}
	lanes.NonZero(w.taken[w.first/64:], condition.at(w.first), w.span)
	var anyTaken, anyLeft, flip uint64
	if isOpposite {
		flip = math.MaxUint64
	}
	for i, word := range w.active {
		taken := (w.taken[i] ^ flip) & word
		w.taken[i], w.rest[i] = taken, word&^taken
		anyTaken, anyLeft = anyTaken|taken, anyLeft|word&^taken
	}
	switch {
	case anyTaken == 0:
		w.verdict = noneTake
	case anyLeft == 0:
		w.verdict = allTake
	default:
		w.verdict = someTake
	}
}

// leave returns the block that the active lanes go to, or nil if none is left active.
func (w *worker) leave(b *compile.Block) *compile.Block {
	switch b.Exit {
	case compile.Jump:
		if b.Enters != nil {
			w.enteredAt[b.Enters.ID] = w.spent
		} else if b.JumpsBack != nil {
			w.lastGoto = b.JumpsBack
		}
		if b.Function.Spins && b.Next.Index <= b.Index && b.Next.Function == b.Function {
			w.turns++
			if w.turns >= turnsBeforeYield && w.horizon != nowhere {
				w.turns = 0
				w.yielded = append(w.yielded, parked{b.Next, slices.Clone(w.active)})
				return nil
			}
			if w.turns >= turnsInLockStep {
				w.stagger(b.Next)
			}
		}
		return b.Next
	case compile.Branch:
		switch {
		case w.verdict == allTake:
			return b.Next
		case w.verdict == noneTake:
			return b.Other
		case b.Next.Index < b.Other.Index:
			return w.split(b.Next, &w.taken, b.Other, w.rest)
		}
		return w.split(b.Other, &w.rest, b.Next, w.taken)
	case compile.Dispatch:
		return w.route(w.register(b.Operands[0]), func(value uint64) *compile.Block {
			order := compile.CaseOrder(b, value)
			i := sort.Search(len(b.Cases), func(i int) bool { return compile.CaseOrder(b, b.Cases[i].Low) > order }) - 1
			if i >= 0 && order <= compile.CaseOrder(b, b.Cases[i].High) {
				return b.Cases[i].Target
			}
			return b.Other
		})
	case compile.Leave:
		return w.route(w.returnAddress(b.Function), func(index uint64) *compile.Block { return w.code.Blocks[index] })
	case compile.SyncPoint:
		return w.arrive(b)
	}
	return nil
}

// stagger has half of the sub-groups sit out a turn of a loop, and another half each time. No device keeps
// sub-groups in lock step, where two that give way to each other would do so for ever.
func (w *worker) stagger(head *compile.Block) {
	perGroup := (w.groupSize + w.subGroupSize - 1) / w.subGroupSize
	bit := w.staggers % max(bits.Len(uint(w.groups*perGroup-1)), 1)
	w.staggers, w.turns = w.staggers+1, 0
	clear(w.rest)
	for lane := range w.active.all() {
		if subGroup := w.groupOf[lane]*perGroup + lane%w.groupSize/w.subGroupSize; subGroup>>bit&1 != 0 {
			w.rest.add(lane)
		}
	}
	if count := w.rest.count(); count > 0 && count < w.count {
		w.yielded, w.horizon, w.turns = append(w.yielded, parked{head, slices.Clone(w.rest)}), head.Index, turnsBeforeYield
		w.active.removeAll(w.rest)
		w.measure()
	}
}

func (w *worker) split(now *compile.Block, going *mask, later *compile.Block, staying mask) *compile.Block {
	w.wait(later, staying)
	w.active, *going = *going, w.active
	w.measure()
	return now
}

// route sends each lane to the block that its value names.
func (w *worker) route(value *register, blockOf func(uint64) *compile.Block) *compile.Block {
	if value.isUniform() {
		return blockOf(value.get(0))
	}
	for first := w.active.first(); first >= 0; first = w.active.first() {
		w.takeAlike(w.taken, w.active, value, first)
		w.wait(blockOf(value.get(first)), w.taken)
	}
	return nil
}

// takeAlike moves the lanes whose value is that of one lane out of from, and makes them all of to.
func (w *worker) takeAlike(to, from mask, value *register, like int) {
	clear(to)
	wanted := value.get(like)
	for lane := range from.all() {
		if value.get(lane) == wanted {
			to.add(lane)
			from.remove(lane)
		}
	}
}

func (w *worker) returnAddress(f *compile.Function) *register {
	return w.register(f.ReturnSlot)
}

// callers returns the blocks that a lane in b returns to, innermost first.
func (w *worker) callers(b *compile.Block, lane int) (callers []*compile.Block) {
	for b.Function.ReturnTo != nil {
		b = w.code.Blocks[w.returnAddress(b.Function).get(lane)]
		callers = append(callers, b)
	}
	return callers
}
