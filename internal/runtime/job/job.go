// Package job is what passes between package msanrt and its two back ends: a launch that
// is known to fit its kernel, and the faults that it met, as facts without wording.
package job

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/runtime/profile"
	"github.com/clvalidate/clvalidate/internal/runtime/record"
)

// Job is one launch.
type Job struct {
	Program *ir.Sanitized
	Kernel  *ir.Kernel
	Files   *source.Set
	// Args has one for each of Kernel.Params.
	Args []Arg
	Grid
	// DefaultSubGroupSize holds where neither the kernel nor the dialect gives a size.
	DefaultSubGroupSize int
	// Statics has the program instance's variables.
	Statics *Statics

	// Severities are those of the warnings. DataRaces searches all memory, and makes each race an error.
	ir.Severities
	HaltOnError, DataRaces, NaNs, Quick bool
	// IsTolerant has the embedded engine do as drivers do after two findings that working programs have: it carries out
	// an access that a buffer's mode forbids, and reads the elements of a vector that lie inside its object.
	IsTolerant bool
	// WantsFootprints asks for those of all that stored pointers reach. Each argument asks for its own.
	WantsFootprints bool
	MaxSteps        uint64
	MaxMemory       int64
	Trace           io.Writer
	TraceItem       [3]uint64
	Progress        func(done, total uint64)
	// Profile and Record are nil unless the run is observed.
	Profile *profile.Profile
	Record  *record.Record
}

// Observe takes the profile and the record that a context has.
func (j *Job) Observe(ctx context.Context) {
	j.Profile, j.Record = profile.FromContext(ctx), record.FromContext(ctx)
}

// Severity returns that of a rule's findings.
func (j *Job) Severity(rule string) diag.Severity {
	if j.DataRaces && rule == ir.DataRace.Rule() {
		return diag.Error
	}
	return j.Of(rule)
}

// Halts reports whether a fault ends the run.
func (j *Job) Halts(site *ir.Site, rule string) bool {
	return j.HaltOnError && j.Severity(rule) == diag.Error && !j.Files.Allows(site.Pos, rule)
}

// Instrumentation returns what the kernel has to be lowered with.
func (j *Job) Instrumentation() ir.Instrumentation {
	with := ir.Instrumentation{Warnings: ir.Usual.Warnings}
	if j.NaNs {
		with.Warnings |= ir.NaN
	}
	with.Warnings &^= j.Off
	if j.Profile != nil {
		with.Marks |= ir.Coverage
		if j.Profile.Counts {
			with.Marks |= ir.Counts
		}
	}
	if j.Record != nil {
		with.Marks |= ir.Steps
	}
	return with
}

// SubGroupSize returns the work-items of a whole sub-group, or 0 if a work-group is one sub-group.
func (j *Job) SubGroupSize() int {
	return cmp.Or(j.Kernel.Symbol.RequiredSubGroup, j.Program.Dialect.SubGroupSize, j.DefaultSubGroupSize)
}

// Outcome is what a back end gives.
type Outcome struct {
	Faults []*Fault
	// Recorded has those that the work-item of the record met.
	Recorded   []*Fault
	Output     []byte
	KernelTime time.Duration
	// Footprints is empty unless the job wants them.
	Footprints []Footprint
}
