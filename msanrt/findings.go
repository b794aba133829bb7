package msanrt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

// maxCalls bounds the calls that a finding lists.
const maxCalls = 16

// findingsOf words the faults, one for each place in the source. It drops the other faults from the outcome.
func findingsOf(j *job.Job, outcome *job.Outcome) (findings []Finding) {
	faults := outcome.Faults
	outcome.Faults = nil
	// At one place, the fault that the kernel checks for first is the likely cause of any other.
	slices.SortFunc(faults, func(a, b *job.Fault) int {
		return cmp.Or(cmp.Compare(a.Site.Pos.Offset, b.Site.Pos.Offset), cmp.Compare(rank(a), rank(b)),
			cmp.Compare(a.Item, b.Item), cmp.Compare(a.Site.ID, b.Site.ID), cmp.Compare(a.Cause, b.Cause))
	})
	var place uint32
	var rules []string
	for _, f := range faults {
		if f.Site.Pos.Offset != place {
			place, rules = f.Site.Pos.Offset, nil
		}
		rule := f.Cause.Rule(f.Site)
		if slices.Contains(rules, rule) || j.Files.Allows(f.Site.Pos, rule) && f.Cause != job.OverLimit {
			continue
		}
		rules = append(rules, rule)
		if rank(f) == 0 {
			rules = append(rules, "out-of-bounds", "misaligned", "divide-by-zero")
		}
		findings, outcome.Faults = append(findings, describe(j, f)), append(outcome.Faults, f)
	}
	return findings
}

// recordFindings words the recorded work-item's own faults, and puts them at their steps.
func recordFindings(j *job.Job, outcome *job.Outcome) {
	own := job.Outcome{Faults: outcome.Recorded}
	for i, finding := range findingsOf(j, &own) {
		j.Record.AddFinding(own.Faults[i].Step, finding.Diagnostic)
	}
}

// rank is 0 for an uninitialized operand, whose value is arbitrary, and so is whatever follows from it.
func rank(f *job.Fault) int {
	if f.Cause.Rule(f.Site) == "uninitialized" && f.Site.Size == 0 {
		return 0
	}
	return 1
}

func describe(j *job.Job, f *job.Fault) Finding {
	finding := Finding{Function: f.Site.Function, WorkItems: f.Count, ObjectSize: f.ObjectSize, Offset: f.Offset, Size: cmp.Or(f.Size, f.Site.Size)}
	finding.GlobalID, finding.LocalID = j.IDs(f.Item)
	rule := f.Cause.Rule(f.Site)
	entry := j.Files.Describe(f.Site.Pos, j.Severity(rule), rule, messageOf(f))
	if f.Count > 0 {
		entry.Detailf("in '%s', %s%s", f.Site.Function, workItem(j, f.Item), others(f.Count))
	}
	if f.Site.Advice != "" {
		entry.Detailf("%s", f.Site.Advice)
	}
	if f.Cause == job.AccessMode && f.Object != nil {
		entry.Detailf("%s", modeOf(j, f))
	}
	if hint := layoutHint(f); hint != "" {
		entry.Detailf("%s", hint)
	}
	if birth := f.Shown[0]; rule == ir.NaN.Rule() && birth < uint64(len(j.Program.Sites)) && birth > 0 && j.Program.Sites[birth].Explain != nil {
		site := j.Program.Sites[birth]
		entry.Notef(site.Pos, "the kernel '%s' made it here, from finite values: %s", j.Kernel.Symbol.Name, site.Explain(f.Shown[1:]))
	}
	if f.Cause == job.Reported && f.Site.Size > 0 {
		entry.Detailf("the access is of %s", plural(f.Site.Size, "byte"))
	}
	if f.Cause == job.OverLimit && strings.Contains(f.Message, "steps") {
		entry.Detailf("if it needs more, raise the budget with --max-steps")
	}
	for _, call := range f.Stack[:min(len(f.Stack), maxCalls)] {
		entry.Notef(call.Pos, "'%s' is called from '%s' here", call.What, call.Function)
	}
	if f.Origin > 0 && f.Origin < len(j.Program.Origins) {
		origin := j.Program.Origins[f.Origin]
		noteOrigin(entry, origin)
		if i := slices.IndexFunc(j.Kernel.Params, func(p ir.Param) bool { return p.Symbol == origin }); i >= 0 {
			f.Memory = j.Args[i].View
		}
	}
	if f.Other != nil {
		entry.Notef(f.Other.Site.Pos, "the other access is this %s by %s", raceAccess(f.Other), raceAgent(f.Other, workItem(j, f.Other.Item)))
	}
	if o := f.Object; o != nil {
		finding.Object = o.Name
		if o.Name != "" {
			entry.Notef(o.Pos, "'%s' is declared here", o.Name)
		}
	}
	finding.Diagnostic = entry.Diagnostic
	return finding
}

// modeOf says what an object allows. The only write that a write-only one refuses is an atomic.
func modeOf(j *job.Job, f *job.Fault) string {
	switch i := j.Kernel.IndexOf(f.Object); {
	case f.Object.Space == types.Constant || i < 0:
		return "it is in constant memory"
	case j.Args[i].ReadOnly:
		return "it is read-only, as CL_MEM_READ_ONLY makes a buffer"
	case f.Site.What == "read":
		return "it is write-only, as CL_MEM_WRITE_ONLY makes a buffer"
	}
	return "it is write-only, as CL_MEM_WRITE_ONLY makes a buffer, and an atomic operation reads too"
}

func noteOrigin(entry *source.Entry, origin *ast.Symbol) {
	switch {
	case origin.Kind == ast.FunctionSymbol && origin.Function == nil:
		entry.Notef(origin.Pos, "the value comes from this call of '%s', whose result is undefined for its arguments or names a work-item that is not there", origin.Name)
	case origin.Kind == ast.FunctionSymbol:
		entry.Notef(origin.Pos, "the value comes from '%s', which ends without returning one", origin.Name)
	case origin.Type.Kind == types.Image:
		entry.Notef(origin.Pos, "the value comes from the image '%s', which the host did not initialize", origin.Name)
	case origin.IsParam && origin.Type.Elem.Space == types.Local:
		entry.Notef(origin.Pos, "the value comes from the local memory of '%s', which starts uninitialized in each work-group", origin.Name)
	case origin.IsParam:
		entry.Notef(origin.Pos, "the value comes from the buffer '%s', which the host did not initialize", origin.Name)
	case origin.Name == "":
		entry.Notef(origin.Pos, "the value comes from this compound literal")
	default:
		entry.Notef(origin.Pos, "the value comes from '%s', declared here", origin.Name)
	}
}

func messageOf(f *job.Fault) string {
	access, object := f.Site.What+" of "+plural(f.Size, "byte"), nameOf(f.Object)
	switch f.Cause {
	case job.Reported:
		if f.Site.Explain != nil {
			return f.Site.Explain(f.Shown[:])
		}
		return f.Site.What
	case job.OutsideArray:
		return fmt.Sprintf("%s at index %d of an array of %d, at offset %d of %s, which has %s", access, f.Index, f.Length, f.Offset, object, plural(f.ObjectSize, "byte"))
	case job.OutsideObject:
		return fmt.Sprintf("%s at offset %d of %s, which has %s", access, f.Offset, object, plural(f.ObjectSize, "byte"))
	case job.NoObject:
		if f.Object != nil {
			return fmt.Sprintf("%s through %s, which is a null pointer", access, object)
		}
		if f.Offset>>(ir.OffsetBits-1) == f.Offset>>63 {
			return fmt.Sprintf("%s at offset %d from a null pointer", access, f.Offset)
		}
		return access + " through a pointer to no object of its address space"
	case job.Misaligned:
		return fmt.Sprintf("%s at offset %d of %s needs an alignment of %d", access, f.Offset, object, f.Align)
	case job.Dangling:
		return fmt.Sprintf("%s of %s after its scope has ended", access, object)
	case job.Poisoned:
		return fmt.Sprintf("%s at offset %d of %s touches poisoned memory", access, f.Offset, object)
	case job.AccessMode:
		return fmt.Sprintf("%s at offset %d of %s, whose access mode forbids it", access, f.Offset, object)
	case job.Race:
		article, other := "a", "another work-item"
		if f.Other.Manner.IsAtomic {
			article = "an"
		}
		if f.Manner.IsAtomic && f.Other.Manner.IsAtomic {
			other = "a work-item, and one is outside the other's memory scope"
		}
		if f.Manner.IsCopy {
			object, other = object+" by an asynchronous copy", "a work-item"
		}
		return fmt.Sprintf("%s of %s at offset %d of %s races with %s %s by %s",
			raceAccess(f), plural(f.Size, "byte"), f.Offset, object, article, raceAccess(f.Other), raceAgent(f.Other, other))
	}
	return f.Message
}

func raceAccess(f *job.Fault) string {
	access := "read"
	if f.Manner.Writes {
		access = "write"
	}
	if f.Manner.IsAtomic {
		return "atomic " + access
	}
	return access
}

func raceAgent(f *job.Fault, workItem string) string {
	if f.Manner.IsCopy {
		return "an asynchronous copy"
	}
	return workItem
}

func nameOf(o *ir.Object) string {
	if o != nil && o.Name == "" && o.Storage == ir.Argument {
		return "the memory that a stored pointer names"
	}
	if o == nil || o.Name == "" {
		return "an unnamed object"
	}
	return "'" + o.Name + "'"
}

func workItem(j *job.Job, item uint64) string {
	spell := func(id [3]uint64) string {
		var parts []string
		for _, part := range id[:j.Dimensions] {
			parts = append(parts, strconv.FormatUint(part, 10))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	global, local := j.IDs(item)
	return fmt.Sprintf("the work-item with global id %s and local id %s", spell(global), spell(local))
}

func others(count uint64) string {
	if count <= 1 {
		return ""
	}
	return fmt.Sprintf(", and %d more", count-1)
}

func plural(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
