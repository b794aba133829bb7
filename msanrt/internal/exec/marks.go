package exec

import (
	"cmp"
	"math/bits"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/marker"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/profile"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// observer is what a worker has for a program with marks.
type observer struct {
	// tally is nil unless the job has a profile.
	tally *profile.Tally
	// passing and agreeing are room for the lanes of a Mark, and places for those of an access.
	passing, agreeing mask
	places            [types.Generic][]profile.Place
	recorder
}

func (w *worker) startObserving() {
	if w.Program.Marks == 0 {
		return
	}
	w.observer = observer{passing: w.newMask(), agreeing: w.newMask()}
	if w.Record != nil {
		w.Record.CountLaunch(w.Offset)
	}
	if w.Profile != nil {
		w.tally = w.Profile.NewTally(w.Program.Markers)
		w.tally.SubGroupSizes = []int{w.countedSubGroupSize()}
	}
}

// finishObserving hands the counts to the attempt, since a search for races may start over.
func (w *worker) finishObserving() {
	if w.tally != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.tallies, w.tally = append(w.tallies, w.tally), nil
	}
}

func (w *worker) countedSubGroupSize() int {
	return cmp.Or(w.SubGroupSize(), profile.DefaultSubGroupSize)
}

// bindMark takes the registers of the guard, and of what decides the outcome.
func (w *worker) bindMark(m *marker.Marker, src []*register) func() {
	switch {
	case m.Outcomes() > 0:
		return func() { w.decide(m, src[0], src[1]) }
	case w.Program.Marks&ir.Steps == 0:
		return func() { w.tally.Counters[m.Counter] += uint64(w.count) }
	}
	return func() {
		if w.tally != nil {
			w.tally.Counters[m.Counter] += uint64(w.count)
		}
		if w.isRecording() {
			w.recording.Pass(m)
		}
	}
}

// nonZero returns the lanes among some in which an int is not 0, and counts them. It may use room.
func (w *worker) nonZero(r *register, among mask, count int, room mask) (mask, int) {
	if r.isUniform() && r.get(0) != 0 {
		return among, count
	} else if r.isUniform() {
		clear(room)
		return room, 0
	}
	lanes.NonZero(room[w.first/64:], r.at(w.first), w.span)
	count = 0
	for i, word := range among {
		room[i] &= word
		count += bits.OnesCount64(room[i])
	}
	return room, count
}

func (w *worker) decide(m *marker.Marker, guard, value *register) {
	passing, count := w.nonZero(guard, w.active, w.count, w.passing)
	counters := w.tally.Counters[m.Counter:]
	switch {
	case m.Kind == marker.Condition:
		_, taken := w.nonZero(value, passing, count, w.agreeing)
		counters[0] += uint64(taken)
		counters[1] += uint64(count - taken)
	case value.isUniform():
		counters[m.OutcomeOf(value.get(0))] += uint64(count)
	default:
		for lane := range passing.all() {
			counters[m.OutcomeOf(value.get(lane))]++
		}
	}
	if w.tally.Details != nil {
		w.countDivergence(m, passing, value)
	}
}

func (w *worker) countDivergence(m *marker.Marker, passing mask, value *register) {
	outcome := func(lane int) int {
		if m.Kind == marker.Switch {
			return m.OutcomeOf(value.get(lane))
		}
		return int(min(value.get(lane), 1))
	}
	details := &w.tally.Details[m.ID]
	w.eachSubGroup(passing, func(members []int) {
		details.Decisions++
		for _, lane := range members[1:] {
			if outcome(lane) != outcome(members[0]) {
				details.Diverged++
				return
			}
		}
	})
}

// eachSubGroup visits the lanes that each sub-group has among some.
func (w *worker) eachSubGroup(among mask, visit func(members []int)) {
	size := w.countedSubGroupSize()
	for g := range w.groups {
		for first := 0; first < w.group[g].members; first += size {
			w.present = among.appendIn(w.present[:0], g*w.groupSize+first, min(size, w.group[g].members-first))
			if len(w.present) > 0 {
				visit(w.present)
			}
		}
	}
}

// observed adds to a load, a store or an atomic what the program's marks ask for.
func (a *access) observed(run func()) func() {
	marks := a.w.Program.Marks
	counts, records := marks&ir.Counts != 0 && a.s.Marker != nil, marks&ir.Steps != 0 && a.Write
	if !counts && !records {
		return run
	}
	return func() {
		run()
		if counts {
			common := a.locate()
			a.w.eachSubGroup(a.w.active, func(members []int) { a.countTraffic(members, common) })
		}
		if records && a.w.recording != nil && !a.w.halted {
			a.recordStores()
		}
	}
}

// countTraffic leaves out the faulty accesses, which are not made. If there is a common memory, none is faulty.
func (a *access) countTraffic(members []int, common *segment) {
	w, size := a.w, uint64(a.lanes*a.size)
	details := &w.tally.Details[a.s.Marker.ID]
	for _, lane := range members {
		m := common
		if m == nil {
			m = a.reached(lane)
			if m == nil {
				continue
			}
		}
		space, object := m.object.Space, m.object.ID
		if m.object == unnamed {
			object = int(a.handle.get(lane))
		}
		w.places[space] = append(w.places[space], profile.Place{Object: object, Offset: a.offset(m, lane)})
	}
	for space, places := range w.places {
		traffic, bytes := details.In(types.Space(space)), size*uint64(len(places))
		if a.needs&reading != 0 {
			traffic.Read += bytes
		}
		if a.needs&writing != 0 {
			traffic.Written += bytes
		}
		details.Serve(types.Space(space), places, size)
		w.places[space] = places[:0]
	}
}

// reached returns the memory that a lane accesses, or nil if its access is faulty.
func (a *access) reached(lane int) *segment {
	m, alive := a.memoryOf(lane)
	if cause, isFaulty := a.faultOf(m, alive, lane, a.extent, a.needs); isFaulty && (cause != job.AccessMode || !a.w.tolerates(m)) {
		return nil
	}
	return m
}
