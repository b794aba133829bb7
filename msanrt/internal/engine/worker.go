package engine

import (
	"math"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/msanrt/internal/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// worker runs one batch after another, on its own registers and memory.
type worker struct {
	*run
	// lanes is those of a full batch, and width the same padded to whole mask words.
	lanes, width int
	registers    []register
	// steps has each block's instructions, bound on first use.
	steps    [][]step
	memories []*memory
	// detector is nil unless the run looks for races.
	detector *race.Detector
	addressing
	scheduler

	batch  uint64
	groups int
	group  []group
	// traced is the lane whose shadow is logged, or -1.
	traced int
	halted bool
	found  map[faultKey]*batchFault
	prints []printed
}

// group is the state of one work-group of the batch.
type group struct {
	id [3]uint64
	// members counts its work-items, and meetings the times that they have met.
	members, meetings int
	copies            []asyncCopy
	events            uint64
}

// step is an instruction on a worker's registers. It is arithmetic unless it has do.
type step struct {
	do func()
	lanes.Op
	dst     target
	a, b, c *register
	absorbs bool
}

func newWorker(r *run) *worker {
	w := &worker{run: r, lanes: r.groupsPerBatch * r.groupSize, group: make([]group, r.groupsPerBatch), found: map[faultKey]*batchFault{}}
	w.width, w.steps = widthFor(w.lanes), make([][]step, len(r.code.blocks))
	w.registers = w.newRegisters(r.code.registers)
	for _, s := range r.code.constants {
		w.target(s).setUniform(s.bits)
	}
	for d, s := range r.code.localID {
		w.target(s).vary()
		for lane := range w.lanes {
			w.register(s).put(lane, job.Coordinates(uint64(lane%r.groupSize), r.Local)[d])
		}
	}
	w.initScheduler()
	w.initAddressing()
	if w.initMemory(); r.DataRaces {
		w.watchMemory()
	}
	return w
}

func (w *worker) newRegisters(count int) []register {
	// The odd stride keeps operands from sharing cache sets.
	stride := w.width + 8
	storage, registers := make([]uint64, count*stride+8), make([]register, count)
	storage = storage[(64-uintptr(unsafe.Pointer(&storage[0]))%64)%64/8:]
	for i := range registers {
		registers[i] = register{lanes: unsafe.Pointer(&storage[i*stride]), state: uniform}
	}
	return registers
}

func (w *worker) newMask() mask { return make(mask, w.width/64) }

func (w *worker) register(s *slot) *register { return &w.registers[s.register] }
func (w *worker) target(s *slot) target      { return target{w.register(s), s.wide} }

func (w *worker) localID(lane int) [3]uint64 {
	return job.Coordinates(uint64(lane%w.groupSize), w.Local)
}

// item returns the linear index of a lane's work-item.
func (w *worker) item(lane int) uint64 { return w.Item(w.group[lane/w.groupSize].id, w.localID(lane)) }

// groupID returns the id of the group that runs with a number.
func (w *worker) groupID(number uint64) [3]uint64 {
	extents := w.Groups()
	if w.Quick && number == 1 {
		number = job.Volume(extents) - 1
	}
	return job.Coordinates(number, extents)
}

func (w *worker) isOverBudget() bool { return w.detector != nil && w.detector.IsOverBudget() }

func (w *worker) runBatch(batch uint64) {
	first, extents := batch*uint64(w.groupsPerBatch), w.Groups()
	w.batch, w.groups, w.halted, w.traced = batch, int(min(uint64(w.groupsPerBatch), w.run.groups-first)), false, -1
	clear(w.launched)
	if w.detector != nil {
		w.detector.StartBatch()
	}
	for g := range w.groups {
		w.group[g] = group{id: w.groupID(first + uint64(g))}
		if w.launchGroup(g); w.detector != nil {
			w.detector.StartGroup(g, first+uint64(g), w.group[g].members)
		}
	}
	for d, s := range w.code.groupID {
		id := w.target(s)
		if id.setUniform(w.group[0].id[d]); w.groups > 1 && extents[d] > 1 {
			id.vary()
			for g := range w.groups {
				ids := unsafe.Slice((*uint64)(id.at(g*w.groupSize)), w.groupSize)
				for i := range ids {
					ids[i] = w.group[g].id[d]
				}
			}
		}
	}
	w.resetLocalMemory()
	if w.schedule(); !w.halted && !w.isOverBudget() {
		w.reportUnwaitedCopies()
	}
}

// launchGroup finds the lanes of a group that have a work-item. A group at the edge may lack some.
func (w *worker) launchGroup(g int) {
	group, start := &w.group[g], g*w.groupSize
	var size [3]uint64
	for d := range size {
		size[d] = min(w.Local[d], w.Global[d]-group.id[d]*w.Local[d])
	}
	group.members = int(job.Volume(size))
	if size == w.Local && w.Trace == nil {
		for lane := start; lane < start+w.groupSize; {
			count := min(64-lane&63, start+w.groupSize-lane)
			w.launched[lane>>6] |= math.MaxUint64 >> (64 - count) << (lane & 63)
			lane += count
		}
		return
	}
	for lane := start; lane < start+w.groupSize; lane++ {
		if id := w.localID(lane); id[0] < size[0] && id[1] < size[1] && id[2] < size[2] {
			w.launched.add(lane)
			if global, _ := w.IDs(w.item(lane)); w.Trace != nil && global == w.TraceItem {
				w.traced = lane
			}
		}
	}
}

func (w *worker) bind(b *block) []step {
	steps := make([]step, len(b.instructions))
	for n := range b.instructions {
		i := &b.instructions[n]
		src, dst := make([]*register, len(i.src)), make([]target, len(i.dst))
		for k, s := range i.src {
			src[k] = w.register(s)
		}
		for k, s := range i.dst {
			dst[k] = w.target(s)
		}
		switch {
		case i.isTest:
			steps[n].do = func() { w.test(src[0]) }
		case i.isMove:
			lastBlock := i.dst[0].lastBlock
			if i.dst[0].class == scratch {
				lastBlock = -1
			}
			steps[n].do = func() { w.move(dst[0], src[0], lastBlock, i.consumes) }
		case i.statement != nil:
			steps[n].do = w.bindStatement(i.statement, dst, src)
		default:
			// An operand that is missing repeats the first, which spares the hot path a test.
			src = append(src, src[0], src[0])
			steps[n] = step{Op: i.op, dst: dst[0], a: src[0], b: src[1], c: src[2], absorbs: i.absorbs}
		}
	}
	return steps
}

func (w *worker) bindStatement(s *ir.Stmt, dst []target, src []*register) func() {
	switch s.Kind {
	case ir.Report:
		return func() { w.check(s.Site, src) }
	case ir.Declare, ir.Clear:
		return func() { w.declare(w.memories[s.Object.ID], s.Kind == ir.Declare) }
	case ir.Retire:
		return func() { w.retire(w.memories[s.Object.ID]) }
	case ir.Fence:
		return func() { w.fence(s, src) }
	case ir.Print:
		return func() { w.print(s, src) }
	case ir.Image:
		return func() { w.image(s, dst, src) }
	}
	a := w.newAccess(s, dst, src)
	switch s.Kind {
	case ir.Load:
		return a.load
	case ir.Store:
		return a.store
	case ir.Probe:
		return a.probe
	case ir.Atomic:
		return a.atomic
	}
	return a.poison
}

func (w *worker) execute(steps []step) {
	for i := range steps {
		s := &steps[i]
		if s.do != nil {
			if s.do(); w.halted {
				return
			}
			continue
		}
		dst, a, b, c := s.dst.register, s.a, s.b, s.c
		dst.wide = s.dst.isWide
		if a.state&b.state&c.state&uniform != 0 {
			s.One(dst.lanes, a.lanes, b.lanes, c.lanes, 1)
			dst.state = uniform
			continue
		}
		if (a.state|b.state|c.state)&uniform != 0 {
			if s.absorbs && (a.isUniform() && a.get(0) == 0 || b.isUniform() && b.get(0) == 0) {
				s.dst.setUniform(0)
				continue
			}
			w.fill(a)
			w.fill(b)
			w.fill(c)
		}
		dst.state = varying
		switch first := w.first; {
		case s.Costly && 2*w.count < w.span:
			for lane := range w.active.all() {
				s.One(dst.at(lane), a.at(lane), b.at(lane), c.at(lane), 1)
			}
		case first == 0:
			s.Run(dst.lanes, a.lanes, b.lanes, c.lanes, w.span)
		default:
			s.Run(dst.at(first), a.at(first), b.at(first), c.at(first), w.span)
		}
	}
}

// move assigns the active lanes. The others are kept only if a waiting lane may need them.
func (w *worker) move(to target, from *register, lastBlock int, consumes bool) {
	switch {
	case lastBlock >= w.horizon:
		if to.state&from.state&uniform != 0 && to.wide == to.isWide && to.get(0) == from.get(0) {
			return
		}
		to.wide = to.isWide
		w.fill(to.register)
		w.fill(from)
		if to.state = varying; to.wide {
			lanes.Blend64(to.lanes, from.lanes, w.active)
		} else {
			lanes.Blend32(to.lanes, from.lanes, w.active)
		}
	case consumes:
		*to.register, *from = *from, *to.register
	case from.isUniform():
		to.setUniform(from.get(0))
	default:
		to.vary()
		size := uintptr(from.at(w.span)) - uintptr(from.lanes)
		copy(unsafe.Slice((*byte)(to.at(w.first)), size), unsafe.Slice((*byte)(from.at(w.first)), size))
	}
}
