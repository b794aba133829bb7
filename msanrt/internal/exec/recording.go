package exec

import (
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/internal/runtime/record"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// recorder follows the work-item of the job's record. Such a job has one worker, so nothing else changes memory meanwhile.
type recorder struct {
	// recording is nil unless the batch has the work-item, in the lane recorded.
	recording *record.Launch
	recorded  int
	value     record.Memory
}

// largestValue is the size of long16.
const largestValue = 128

func (w *worker) isRecording() bool { return w.recording != nil && w.active.has(w.recorded) }

// startRecording copies the memory that the work-item sees, if it is in the batch.
func (w *worker) startRecording() {
	w.recording = nil
	if w.Record == nil {
		return
	}
	for g := range w.groups {
		local, isIn := w.LocalIDIn(w.group[g].id, w.Record.Item)
		if !isIn {
			continue
		}
		size := w.group[g].size
		w.recorded, w.value = g*w.groupSize+int(local[0]+size[0]*(local[1]+size[1]*local[2])), record.NewMemory(largestValue)
		w.recording = w.Record.Begin(&w.Program.Program, record.Place{
			Global: w.Global, Local: w.Local, Offset: w.Offset, Dimensions: w.Dimensions, Plain: withoutGeneration,
		})
		copies := map[*memory.Allocation]record.Memory{}
		for _, o := range w.code.Objects {
			if m := w.memories[o.ID]; !m.null {
				w.recording.Add(o, w.addressOf(uint64(o.ID))-m.start, m.copyIn(copies))
			}
		}
	}
}

// copyIn returns the memory as a group starts. Views of one allocation share a copy.
func (m *segment) copyIn(copies map[*memory.Allocation]record.Memory) record.Memory {
	if m.view.Allocation == nil {
		own := record.NewMemory(int(m.size))
		copy(own.Shadow, m.fresh)
		if m.sharing == compile.PerLaunch {
			copy(own.Data, m.data)
		}
		return own
	}
	if copies[m.view.Allocation].Data == nil {
		copies[m.view.Allocation] = record.NewMemory(len(m.view.Data))
	}
	part := copies[m.view.Allocation].Slice(m.view.Offset, m.view.Size)
	copy(part.Data, m.data)
	copy(part.Shadow, m.shadow)
	return part
}

func withoutGeneration(address uint64) uint64 {
	if handle, isVariable := variableAt(address); isVariable {
		return address - handle>>ir.ObjectBits<<(ir.ObjectBits+compile.VariableBits)
	}
	return address
}

// watchVariable runs a Watch.
func (w *worker) watchVariable(s *ir.Stmt, src []*register) {
	if !w.isRecording() {
		return
	}
	if len(src) == 0 {
		w.recording.Unset(s.Variable)
		return
	}
	t := s.Args[1].Type
	value := w.valueIn(w.recorded, src[1:], t.Lanes(), t.Scalar().Size())
	if handle := src[0].get(w.recorded); handle != 0 {
		lanes.SetElement(value.Data, 8, w.addressOf(handle)+src[1].get(w.recorded))
	}
	w.recording.Assign(s.Variable, value)
}

// valueIn takes the registers of some components, and then of their shadow if they have any.
func (w *worker) valueIn(lane int, src []*register, count, size int) record.Memory {
	value := w.value.Slice(0, int64(count*size))
	clear(value.Shadow)
	for i := range count {
		lanes.SetElement(value.Data[i*size:], size, src[i].get(lane))
		if len(src) > count {
			lanes.SetElement(value.Shadow[i*size:], size, src[count+i].get(lane))
		}
	}
	return value
}

func (w *worker) recordDeclaration(m *segment, isUnset bool) {
	if !w.isRecording() {
		return
	}
	value, cause := record.NewMemory(int(m.size)), record.Cleared
	if isUnset {
		cause = record.Declared
		copy(value.Shadow, m.fresh)
	}
	w.recording.Store(m.object, 0, value, cause)
}

// recordStores follows a store or an atomic.
func (a *access) recordStores() {
	w := a.w
	w.recording.Tick++
	if w.recording.IsOver() {
		return
	}
	for lane := range w.active.all() {
		m := a.reached(lane)
		if m == nil || m.object == unnamed || !w.sharesWithRecorded(m, lane) {
			continue
		}
		value, isStored := a.storedBy(lane)
		if m.sharing == compile.PerLaunch {
			clear(value.Shadow)
		}
		if offset := int64(a.offset(m, lane)); isStored && lane == w.recorded {
			w.recording.Store(m.object, offset, value, record.Assigned)
		} else if isStored {
			global, _ := w.IDs(w.item(lane))
			w.recording.StoreBy(global, a.s.Site.Pos, m.object, offset, value)
		}
	}
}

func (w *worker) sharesWithRecorded(m *segment, lane int) bool {
	return lane == w.recorded || m.sharing == compile.PerLaunch || m.sharing == compile.PerWorkGroup && w.groupOf[lane] == w.groupOf[w.recorded]
}

// storedBy does not read memory, where a later lane may have stored since.
func (a *access) storedBy(lane int) (value record.Memory, isStored bool) {
	if a.s.Kind == ir.Store {
		return a.w.valueIn(lane, a.args, a.lanes, a.size), true
	}
	old, x, y := a.dst[0].get(lane), a.args[0].get(lane), a.args[len(a.args)-1].get(lane)
	value = a.w.value.Slice(0, int64(a.size))
	clear(value.Shadow)
	lanes.SetElement(value.Data, a.size, atomicLoopOf(a.s.Atomic, a.kind).onValues()(old, x, y))
	return value, a.s.Atomic != ir.AtomicCompareExchange || old == x
}

// recordFault gives the recorded work-item a fault of its own, even where a lower one has met it too.
func (w *worker) recordFault(f *batchFault, cause job.Cause, site *ir.Site) *job.Fault {
	f.recorded = &job.Fault{Cause: cause, Site: site, Item: w.item(w.recorded), Count: 1, Stack: w.stack(w.recorded), Step: w.recording.Now()}
	w.recordedFaults = append(w.recordedFaults, f.recorded)
	return f.recorded
}
