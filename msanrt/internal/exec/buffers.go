package exec

import (
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
)

// sharedMemory is the memory that is the same for every work-item of a launch.
type sharedMemory struct {
	// shared has the code's objects of that kind, of which each worker has a copy.
	shared []segment
	// images is indexed by parameter, and is nil if there is none. Each has an object of its own making.
	images []segment
	// reached has the allocations that were accessed through stored pointers alone. The run's mutex guards it.
	reached map[*memory.Allocation]*segment
}

// unnamed stands for an allocation that is neither an argument nor a variable of the kernel.
var unnamed = &ir.Object{Storage: ir.Argument, Space: types.Global, Dynamic: true}

func (r *run) acquireMemory() {
	r.shared = make([]segment, 0, len(r.Args))
	for _, o := range r.code.Objects {
		if compile.SharingOf(o) != compile.PerLaunch {
			continue
		}
		r.shared = append(r.shared, segment{object: o})
		m := &r.shared[len(r.shared)-1]
		if o.Storage == ir.Static {
			r.acquire(m, r.Statics.Of(o))
		} else {
			r.takeArgument(m, &r.Args[r.Kernel.IndexOf(o)])
		}
		if o.Space == types.Constant {
			m.denied |= writing
		}
		r.bar(m)
	}
	r.acquireImages()
}

func (r *run) acquire(m *segment, a *memory.Allocation) {
	m.view, m.data, m.size = a.Whole(), a.Data, uint64(len(a.Data))
	m.shadow, m.poison = m.view.Acquire(nil, r.Program.Poisons)
}

func (r *run) takeArgument(m *segment, arg *job.Arg) {
	m.view, m.start, m.null = arg.View, uint64(arg.Start), arg.Null
	m.data, m.shadow, m.poison, m.size = arg.Data, arg.Shadow, arg.Poison, uint64(len(arg.Data))
	if arg.ReadOnly {
		m.denied |= writing
	}
	if arg.WriteOnly {
		m.denied |= reading
	}
	if m.poison == nil && r.Program.Poisons {
		m.poison = make([]byte, m.size)
	}
	if arg.WantsFootprint {
		m.footprint = newFootprint(m.size)
	}
}

func (r *run) tolerates(m *segment) bool { return r.IsTolerant && m.object.Space != types.Constant }

func (r *run) bar(m *segment) {
	m.barred = m.denied
	if m.null || r.Trace != nil {
		m.barred = reading | writing
	}
}

// reach returns the memory of an allocation that a stored pointer names.
func (r *run) reach(a *memory.Allocation) *segment {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.reached == nil {
		r.reached = map[*memory.Allocation]*segment{}
	}
	if r.reached[a] == nil {
		m := &segment{object: unnamed}
		r.acquire(m, a)
		r.bar(m)
		if r.WantsFootprints {
			m.footprint = newFootprint(m.size)
		}
		r.reached[a] = m
	}
	return r.reached[a]
}

func (r *run) releaseMemory() {
	for i := range r.shared {
		if m := &r.shared[i]; m.object.Storage == ir.Static {
			m.view.EndLaunch()
		}
	}
	for a := range r.reached {
		a.EndLaunch()
	}
}

// adopt makes a worker's copy of shared memory.
func (w *worker) adopt(own, shared *segment) {
	*own = *shared
	own.starts = w.spare[spareZero].lanes
}
