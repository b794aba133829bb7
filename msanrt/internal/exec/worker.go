package exec

import (
	"slices"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// worker runs one batch after another, on its own registers and memory.
type worker struct {
	*run
	// lanes is those of a full batch, and width the same padded to whole mask words.
	lanes, width int
	registers    []register
	programs     []boundBlock
	// memories is indexed by object ID, and local lists those of the work-groups.
	memories, local []*segment
	// views lists those that outlive the launch, and foreign the allocations beside them.
	views   []*segment
	foreign []foreign
	// pictures is indexed by parameter.
	pictures      []boundImage
	imageScratch  *imageScratch
	foreignHandle map[*memory.Allocation]uint64
	// detector is nil unless the run looks for races.
	detector            *race.Detector
	unwatched, changing mask
	// interpreter is nil unless a batch has one lane.
	interpreter *interpreter
	addressing
	scheduler
	observer

	batch uint64
	// syncs counts those of the whole batch, which no group counts as its own.
	groups, members, syncs int
	group                  []group
	// traced is the lane whose shadow is logged, or -1.
	traced int
	// isFinished says that the last batch ran to its end, and so left nothing behind.
	halted, isFinished bool
	found              map[faultKey]*batchFault
	prints             []printed
}

// group is the state of one work-group of the batch.
type group struct {
	// Its work-items are in its first lanes, in order of linear id.
	id, size [3]uint64
	// members counts its work-items, and sync points the times that they have met.
	members, syncs int
	copies         []asyncCopy
	events         uint64
	// births has those of the NaNs and infinities in its private and local memory.
	births map[uint64][ir.MaxShown]uint64
}

// hire returns a worker that is ready for the run's batches.
func (r *run) hire() *worker {
	w, _ := r.code.idle.Get().(*worker)
	if w == nil || !w.suits(r) {
		w = newWorker(r)
	}
	w.run = r
	for _, input := range r.code.Inputs {
		if input.Slot.Class != compile.Fixed {
			w.target(input.Slot).setUniform(input.Value(r.Job))
		}
	}
	for i := range r.shared {
		m := w.memories[r.shared[i].object.ID]
		w.adopt(m, &r.shared[i])
		if m.view.Allocation != nil {
			w.views = append(w.views, m)
		}
	}
	w.startObserving()
	if w.lanes == 1 && r.Program.Marks == 0 {
		w.interpreter = newInterpreter(r.code.Blocks)
	}
	w.adoptImages()
	if r.DataRaces || r.code.Races == compile.InLocalMemory && r.code.survey.sharesLocalMemory {
		w.watchMemory()
	}
	return w
}

func (w *worker) suits(r *run) bool {
	return len(w.group) == r.groupsPerBatch && !slices.ContainsFunc(w.local, func(m *segment) bool { return int64(m.size) != sizeOf(r.Job, m.object) })
}

// dismiss keeps a worker for a later launch, without what would keep this one's memory alive.
func (w *worker) dismiss() {
	code := w.code
	for i := range w.shared {
		*w.memories[w.shared[i].object.ID] = segment{}
	}
	clear(w.foreignHandle)
	if w.DataRaces || w.detector != nil && w.detector.IsOverBudget() {
		w.detector = nil
	}
	clear(w.pictures)
	w.recording = nil
	w.run, w.interpreter, w.views, w.foreign = nil, nil, w.views[:0], nil
	code.idle.Put(w)
}

func newWorker(r *run) *worker {
	w := &worker{run: r, lanes: r.groupsPerBatch * r.groupSize, group: make([]group, r.groupsPerBatch), found: map[faultKey]*batchFault{}}
	w.foreignHandle = map[*memory.Allocation]uint64{}
	w.width, w.programs = widthFor(w.lanes), make([]boundBlock, len(r.code.Blocks))
	w.registers = w.newRegisters(r.code.Registers)
	for _, s := range r.code.Constants {
		w.target(s).setUniform(s.Bits)
	}
	for _, slots := range r.code.Variables {
		for _, s := range slots {
			w.target(s).setUniform(0)
		}
	}
	w.initScheduler()
	w.initAddressing()
	w.initMemory()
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

func (w *worker) register(s *compile.Slot) *register { return &w.registers[s.Register] }
func (w *worker) target(s *compile.Slot) target      { return target{w.register(s), s.Wide} }

func (w *worker) localID(lane int) [3]uint64 {
	return job.Coordinates(uint64(lane%w.groupSize), w.group[lane/w.groupSize].size)
}

// item returns the linear index of a lane's work-item.
func (w *worker) item(lane int) uint64 { return w.Item(w.group[lane/w.groupSize].id, w.localID(lane)) }

// groupID returns the id of the group that runs with a number.
func (w *worker) groupID(number uint64) [3]uint64 {
	if w.Quick && number == 1 {
		number = job.Volume(w.extents) - 1
	}
	if number < w.extents[0] {
		return [3]uint64{number}
	}
	return job.Coordinates(number, w.extents)
}

func (w *worker) runBatch(batch uint64) {
	first, extents := batch*uint64(w.groupsPerBatch), w.extents
	w.batch, w.groups, w.halted, w.traced = batch, int(min(uint64(w.groupsPerBatch), w.run.groups-first)), false, -1
	clear(w.launched)
	if w.detector != nil {
		w.detector.StartBatch()
	}
	for g := range w.groups {
		w.launchGroup(g, w.groupID(first+uint64(g)))
		if w.DataRaces {
			w.detector.StartGroup(g, first+uint64(g), w.group[g].members)
		} else if w.detector != nil { // no record outlasts the batch
			w.detector.StartGroup(g, uint64(g), w.group[g].members)
		}
	}
	w.members = w.launched.count()
	for d, s := range w.code.GroupID {
		id := w.target(s)
		id.setUniform(w.group[0].id[d])
		if w.groups > 1 && extents[d] > 1 {
			id.vary()
			for g := range w.groups {
				id.putRange(g*w.groupSize, w.groupSize, w.group[g].id[d])
			}
		}
	}
	w.resetLocalMemory()
	w.startRecording()
	w.isFinished = w.schedule()
	if w.isFinished && !w.isOverBudget() {
		w.reportUnwaitedCopies()
	}
}

// launchGroup gives a group's lanes their work-items. A group at the edge may have too few.
func (w *worker) launchGroup(g int, id [3]uint64) {
	start, size, before := g*w.groupSize, w.Local, w.group[g].size
	if !w.code.IsUniform {
		size = w.SizeOf(id)
	}
	members := int(job.Volume(size))
	w.group[g] = group{id: id, size: size, members: members}
	w.launched.addRange(start, members)
	for lane := start; lane < start+members && size != before; lane++ {
		for d, id := range w.localID(lane) {
			to := w.target(w.code.LocalID[d])
			to.vary()
			to.put(lane, id)
		}
	}
	for lane := start; lane < start+members && w.Trace != nil; lane++ {
		if global, _ := w.IDs(w.item(lane)); global == w.TraceItem {
			w.traced = lane
		}
	}
}
