package engine

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/msanrt/internal/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

const (
	// turnsBeforeYield is how often lanes go round a loop on an atomic before the others get a turn.
	// An atomic that changes nothing counts as many turns.
	turnsBeforeYield = 64
	futileTurns      = turnsBeforeYield / 2
	// stepsBetweenChecks is how often a batch looks for cancellation.
	stepsBetweenChecks = 1 << 20
	nowhere            = math.MaxInt
)

// scheduler says which lanes run, and where the others wait.
type scheduler struct {
	block            *block
	launched, active mask
	// The count active lanes lie among span lanes from first on, which starts a mask word.
	first, span, count int

	// ready lists the blocks that have lanes in waiting, last first.
	ready   []int
	waiting []mask
	// met holds the lanes at barriers in order of arrival, and yielded those that wait for a turn.
	met, yielded []parked
	// earliest is the first ready block, and horizon the first that any inactive lane is at.
	earliest, horizon int

	// taken holds the lanes whose test was not 0, unless verdict is uniform.
	taken, rest mask
	verdict     verdict

	spent, nextCheck, turns uint64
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
	block *block
	lanes mask
}

func (w *worker) initScheduler() {
	w.scheduler = scheduler{
		launched: w.newMask(), active: w.newMask(), taken: w.newMask(), rest: w.newMask(),
		waiting: make([]mask, len(w.code.blocks)), enteredAt: make([]uint64, w.code.loops),
	}
}

func (w *worker) schedule() {
	for _, index := range w.ready {
		clear(w.waiting[index])
	}
	w.ready, w.met, w.yielded, w.spent, w.nextCheck, w.turns = w.ready[:0], nil, nil, 0, 0, 0
	w.wait(w.code.entry, w.launched)
	for w.resume() {
		for b := w.block; b != nil; b = w.leave(b) {
			if w.block = b; b.index >= w.earliest {
				w.wait(b, w.active)
				break
			}
			if w.spent += b.stepsFor(w.span, w.count); w.spent > w.nextCheck && !w.mayGoOn() {
				return
			}
			if w.alone != nil {
				b = w.runAlone(b)
			} else {
				w.execute(w.stepsOf(b))
			}
			if w.halted {
				return
			}
		}
	}
}

// stepsFor returns what a block costs for some lanes. A step is meant to take about a nanosecond.
func (b *block) stepsFor(span, count int) uint64 {
	return b.cost*uint64(3+span>>3) + b.costPerLane*uint64(count)
}

// wait leaves lanes at a block.
func (w *worker) wait(b *block, lanes mask) {
	if w.waiting[b.index] == nil {
		w.waiting[b.index] = w.newMask()
	}
	w.waiting[b.index].addAll(lanes)
	at := len(w.ready)
	for at > 0 && w.ready[at-1] < b.index {
		at--
	}
	if at == 0 || w.ready[at-1] != b.index {
		w.ready = slices.Insert(w.ready, at, b.index)
	}
	w.earliest, w.horizon = min(w.earliest, b.index), min(w.horizon, b.index)
}

// resume activates the lanes of the earliest block, and reports whether there are any.
func (w *worker) resume() bool {
	if len(w.ready) == 0 {
		w.releaseGroups(len(w.yielded) == 0)
		for _, p := range w.yielded {
			w.wait(p.block, p.lanes)
		}
		if w.yielded = w.yielded[:0]; len(w.ready) == 0 || w.halted {
			return false
		}
	}
	index := w.ready[len(w.ready)-1]
	w.ready, w.block, w.earliest = w.ready[:len(w.ready)-1], w.code.blocks[index], nowhere
	clear(w.active)
	w.active, w.waiting[index] = w.waiting[index], w.active
	if len(w.ready) > 0 {
		w.earliest = w.ready[len(w.ready)-1]
	}
	w.horizon = w.earliest
	for _, p := range w.met {
		w.horizon = min(w.horizon, p.block.index)
	}
	for _, p := range w.yielded {
		w.horizon = min(w.horizon, p.block.index)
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
		if w.verdict = noneTake; (condition.get(0) != 0) != isOpposite {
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
func (w *worker) leave(b *block) *block {
	switch b.exit {
	case jump:
		if b.enters != nil {
			w.enteredAt[b.enters.id] = w.spent
		} else if b.jumpsBack != nil {
			w.lastGoto = b.jumpsBack
		}
		if b.function.spins && b.next.index <= b.index && b.next.function == b.function {
			if w.turns++; w.turns >= turnsBeforeYield && w.horizon != nowhere {
				w.turns = 0
				w.yielded = append(w.yielded, parked{b.next, slices.Clone(w.active)})
				return nil
			}
		}
		return b.next
	case branch:
		switch {
		case w.verdict == allTake:
			return b.next
		case w.verdict == noneTake:
			return b.other
		case b.next.index < b.other.index:
			return w.split(b.next, &w.taken, b.other, w.rest)
		}
		return w.split(b.other, &w.rest, b.next, w.taken)
	case dispatch:
		return w.route(w.register(b.operands[0]), func(value uint64) *block {
			order := caseOrder(b, value)
			i := sort.Search(len(b.cases), func(i int) bool { return caseOrder(b, b.cases[i].low) > order }) - 1
			if i >= 0 && order <= caseOrder(b, b.cases[i].high) {
				return b.cases[i].target
			}
			return b.other
		})
	case leave:
		return w.route(w.returnAddress(b.function), func(index uint64) *block { return w.code.blocks[index] })
	case meet:
		return w.arrive(b)
	}
	return nil
}

func (w *worker) split(now *block, going *mask, later *block, staying mask) *block {
	w.wait(later, staying)
	w.active, *going = *going, w.active
	w.measure()
	return now
}

// route sends each lane to the block that its value names.
func (w *worker) route(value *register, blockOf func(uint64) *block) *block {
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

func (w *worker) returnAddress(f *function) *register {
	return w.register(f.returnSlot)
}

// callers returns the blocks that a lane in b returns to, innermost first.
func (w *worker) callers(b *block, lane int) (callers []*block) {
	for b.function.returnTo != nil {
		b = w.code.blocks[w.returnAddress(b.function).get(lane)]
		callers = append(callers, b)
	}
	return callers
}

func (w *worker) mayGoOn() bool {
	if w.nextCheck = min(w.spent+stepsBetweenChecks, w.MaxSteps); w.spent <= w.MaxSteps {
		return !w.isAbandoned(w.batch) && !w.isOverBudget()
	}
	site, b := w.endlessLoop()
	w.block = b
	w.stop(site, fmt.Sprintf("the kernel is still running after %d steps", w.MaxSteps))
	return false
}

// endlessLoop blames the innermost loop that has been running for most of the budget.
func (w *worker) endlessLoop() (*ir.Site, *block) {
	stack := append([]*block{w.block}, w.callers(w.block, w.active.first())...)
	for _, b := range stack {
		for l := b.loop; l != nil; l = l.outer {
			if l.site != nil && w.enteredAt[l.id] < w.spent/2 {
				return l.site, b
			}
		}
	}
	if w.lastGoto != nil {
		return w.lastGoto, w.code.entry
	}
	return &ir.Site{Pos: w.Kernel.Symbol.Pos, Function: w.Kernel.Symbol.Name}, w.code.entry
}

// stop ends the run at a limit.
func (w *worker) stop(site *ir.Site, message string) {
	for lane := range w.active.all() {
		if f := w.report(job.OverLimit, site, lane); f != nil {
			f.Message = message
		}
	}
	w.halted = true
}
