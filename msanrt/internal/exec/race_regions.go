package exec

import (
	"fmt"
	"math"
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/builtin"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
	"github.com/clvalidate/clvalidate/msanrt/internal/race"
)

// largestCell is the most bytes that share a record.
const largestCell = 16

// usage is how the kernel accesses an object.
type usage struct {
	isWritten bool
	// grain has a bit for each size and alignment, so that its lowest divides them all.
	grain int64
}

func (u usage) and(other usage) usage {
	return usage{u.isWritten || other.isWritten, u.grain | other.grain}
}

// survey is what the search for races needs to know of a kernel.
type survey struct {
	// usages has that of the accesses that know no object under nil.
	usages map[*ir.Object]usage
	// sharesLocalMemory says that some access could race there.
	sharesLocalMemory bool
	race.Config
}

func surveyOf(code *compile.Code) *survey {
	v := &survey{usages: map[*ir.Object]usage{}, Config: race.Config{IsLocalOnly: code.Races != compile.Everywhere, Scopes: 1 << race.Device}}
	// A kernel that synchronizes through atomics looks at their results. To order local memory so, it also needs a fence or a memory order.
	results, readsResults, mayRelease := map[*ir.Var]bool{}, false, !v.IsLocalOnly
	for _, f := range code.Program.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			s.WalkExprs(func(e *ir.Expr) { readsResults = readsResults || results[e.Var] })
			if s.Kind == ir.Atomic {
				results[s.Dst[0]] = true
			}
			isRelaxed := len(s.Ordering) > 0 && s.Ordering[0].Is(builtin.OrderRelaxed)
			mayRelease = mayRelease || s.Kind == ir.Fence || s.IsC11 && !isRelaxed
			v.HasSubGroupBarriers = v.HasSubGroupBarriers || s.Sync == ir.SyncBarrier && s.Builtin.SubGroup && code.SubGroupSize != 0
			if scope := s.Scope(); scope != nil && scope.Op == ir.Const {
				v.Scopes |= 1 << scopeOf(scope.Bits)
			} else if scope != nil {
				v.Scopes = math.MaxUint8
			}
			if a := s.Access; s.Kind == ir.Load || s.Kind == ir.Store || s.Kind == ir.Atomic {
				v.sharesLocalMemory = v.sharesLocalMemory || a.Space.Contains(types.Local) && !code.Unshared[s]
				t := accessedType(s)
				v.usages[a.Object] = v.usages[a.Object].and(usage{a.Write, a.Align | a.Skew | int64(t.Lanes()*t.Scalar().Size())})
			}
		})
	}
	v.FollowsAtomics = readsResults && mayRelease
	return v
}

func (v *survey) untraced() usage { return v.usages[nil].and(usage{grain: largestCell}) }

func (r *run) usageOf(m *segment) usage {
	v := r.code.survey
	if m.object.Dynamic || m.view.Allocation != nil && r.code.FollowsPointers {
		return v.usages[m.object].and(v.untraced())
	}
	return v.usages[m.object].and(usage{grain: largestCell})
}

// watchMemory gives a region to each local object that the kernel may write, and in a search of all memory to each such allocation.
func (w *worker) watchMemory() {
	if w.detector != nil { // it is kept from an earlier launch, and has only local regions
		w.detector.ForgetIfFull()
		return
	}
	config := w.code.survey.Config
	config.GroupSize, config.SubGroupSize, config.Groups = w.groupSize, w.subGroupSize, w.groupsPerBatch
	config.Budget = w.MaxMemory/int64(w.workers) - w.workerBytes
	w.detector, w.unwatched, w.changing = race.New(config), w.newMask(), w.newMask()
	for _, m := range w.local {
		m.region = w.newRegion(race.Local, int64(len(m.data)), w.usageOf(m).and(usage{grain: int64(m.stride)}))
	}
	if config.IsLocalOnly {
		return
	}
	var regions []*race.Region
	regions = w.watchAllocations(regions, race.Global, w.views, w.usageOf)
	regions = w.watchAllocations(regions, race.Image, w.imageSegments(), w.usageOfImage)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.searches = append(w.searches, search{w.detector, regions})
}

// watchAllocations gives the views of one allocation one region, and appends that.
func (w *worker) watchAllocations(regions []*race.Region, space race.Space, views []*segment, usageOf func(*segment) usage) []*race.Region {
	for len(views) > 0 {
		a := views[0].view.Allocation
		isOther := func(m *segment) bool { return m.view.Allocation != a }
		same := slices.DeleteFunc(slices.Clone(views), isOther)
		views = slices.DeleteFunc(slices.Clone(views), func(m *segment) bool { return !isOther(m) })
		used, from, to := usage{}, int64(len(a.Data)), int64(0)
		if w.code.FollowsPointers {
			from, to = to, from
		}
		for _, m := range same {
			from, to = min(from, m.view.Offset), max(to, m.view.Offset+m.view.Size)
		}
		for _, m := range same {
			m.inRegion = int(m.view.Offset - from)
			used = used.and(usageOf(m)).and(usage{grain: int64(m.inRegion)})
		}
		if region := w.newRegion(space, to-from, used); region != nil {
			regions = append(regions, region)
			for _, m := range same {
				m.region = region
			}
		}
	}
	return regions
}

func (w *worker) newRegion(space race.Space, size int64, used usage) *race.Region {
	if !used.isWritten || size <= 0 {
		return nil
	}
	return w.detector.NewRegion(space, uint64(size), used.grain&-used.grain)
}

// watchForeign gives its region to an allocation that a stored pointer names.
func (w *worker) watchForeign(m *segment) {
	if !w.DataRaces {
		return
	}
	if i := slices.IndexFunc(w.views, func(view *segment) bool { return view.view.Allocation == m.view.Allocation }); i >= 0 {
		m.region = w.views[i].region
	} else {
		m.region = w.newRegion(race.Global, m.view.Size, w.code.survey.untraced())
	}
}

func (w *worker) isOverBudget() bool { return w.DataRaces && w.detector.IsOverBudget() }

func (w *worker) raceBudgetError() error {
	return fmt.Errorf("race detection needs more than the memory budget of %d bytes; raise the budget, or make a smaller or a quick run", w.MaxMemory)
}
