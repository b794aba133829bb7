// Package launch turns what a user writes about a run into launches for package msanrt.
//
// Launch options, launch comments and .sim files all become a Plan: a sequence of
// steps, each one launch and what to do with its memory afterwards. Values take
// their types from the kernel's signature. An element of any type is read, shown
// and compared as the flat list of its scalars, without padding. Files are read
// through fs.FS and written by the caller, so the package needs no operating system.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/runtime/profile"
	"github.com/clvalidate/clvalidate/msanrt"
	"github.com/clvalidate/clvalidate/rewriter"
)

// Plan is a sequence of launches that may share memory. It can be run once.
type Plan struct {
	// Steps is nil if the launches are bound one by one as they run. Memory is then empty until they do.
	Steps []*Step
	// Memory holds the latest buffer or image of each parameter name, in order of first use.
	Memory []*Named
	// Saves names the files that a run will ask to have written.
	Saves []string
	// KeepsInitial has each of Memory remember its contents before the first launch that uses it.
	KeepsInitial bool

	deferred iter.Seq2[*Step, error]
}

// steps yields each step with its memory ready.
func (p *Plan) steps(yield func(*Step, error) bool) {
	if p.deferred != nil {
		p.deferred(yield)
		return
	}
	for _, step := range p.Steps {
		if !yield(step, nil) {
			return
		}
	}
}

func (p *Plan) keepInitial() {
	for _, memory := range p.Memory {
		if p.KeepsInitial && memory.initial == nil {
			memory.initial = slices.Clone(memory.data)
		}
	}
}

// Step is one launch.
type Step struct {
	msanrt.Launch
	// before holds what the embedded engine's instance of the program is told first.
	before []func(*msanrt.Program)
	// after holds what is done once the kernel has run.
	after []action
}

type action func(out io.Writer, report *Report) error

// remember gives a name its latest memory.
func (p *Plan) remember(memory *Named, written bool) {
	memory.written = memory.written || written
	if index := slices.IndexFunc(p.Memory, func(n *Named) bool { return n.Name == memory.Name }); index >= 0 {
		p.Memory[index] = memory
	} else {
		p.Memory = append(p.Memory, memory)
	}
}

// Report is the outcome of a plan.
type Report struct {
	// Result joins those of the steps. Its Output is empty, since Run has written it.
	msanrt.Result
	// Saved holds the files that --save asks for.
	Saved      []File
	Mismatches []Mismatch
	// Global is the size of the last launch that was made.
	Global []uint64
	// Lost says that a device failed in a launch, which ended the run and left the memory without its results.
	Lost bool
}

// File is what should be written under a name.
type File struct {
	Name string
	Data []byte
}

// Run launches each step, and writes to out what the kernel and the step print.
func (p *Plan) Run(ctx context.Context, program *rewriter.Sanitized, options msanrt.Options, out io.Writer) (*Report, error) {
	report, instance := &Report{}, msanrt.Load(program)
	number := 0
	for step, err := range p.steps {
		if err != nil {
			return nil, err
		}
		number++
		if step.before != nil && options.Device != "" {
			return nil, errors.New("a device cannot take --variable, --address or at=; only the embedded engine can")
		}
		for _, prepare := range step.before {
			prepare(instance)
		}
		p.keepInitial()
		result, err := instance.Launch(ctx, step.Launch, options)
		if err != nil {
			if len(p.Steps) != 1 {
				err = fmt.Errorf("launch %d, of '%s': %w", number, step.Kernel, err)
			}
			return nil, err
		}
		report.add(result)
		report.Global = step.Global
		if _, err := out.Write(result.Output); err != nil {
			return nil, err
		}
		if report.Lost {
			break
		}
		for _, action := range step.after {
			if err := action(out, report); err != nil {
				return nil, err
			}
		}
		if options.HaltOnError && slices.ContainsFunc(report.Findings, func(f msanrt.Finding) bool { return f.Severity == diag.Error }) {
			break
		}
	}
	return report, nil
}

// Include makes a program's lines appear in the profile of a context, if it has one, whether they run or not.
func Include(ctx context.Context, program *rewriter.Sanitized) {
	if p := profile.FromContext(ctx); p != nil && program != nil {
		p.Add(p.NewTally(unit.Open(program).Markers()))
	}
}

// add keeps the first launch's finding for each place and rule.
func (r *Report) add(result *msanrt.Result) {
	earlier := r.Findings
	for _, finding := range result.Findings {
		if !slices.ContainsFunc(earlier, func(f msanrt.Finding) bool { return f.Location == finding.Location && f.Rule == finding.Rule }) {
			r.Findings = append(r.Findings, finding)
		}
	}
	r.Lost = slices.ContainsFunc(result.Findings, func(f msanrt.Finding) bool { return f.Rule == "device" })
	r.Checked, r.Unchecked = result.Checked, result.Unchecked
	r.KernelTime += result.KernelTime
}
