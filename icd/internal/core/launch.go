package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
	"github.com/clvalidate/clvalidate/msanrt"
)

// CheckArguments returns the error of one that is not set, or that has been released.
func (k *Kernel) CheckArguments() error {
	for i, setting := range k.Args {
		if setting == nil {
			return cl.Errorf(cl.InvalidKernelArgs, "%s is not set", k.Describe(i))
		}
		if setting.Object != nil {
			if err := setting.Object.Head().Usable(); err != nil {
				return fmt.Errorf("%s: %w", k.Describe(i), err)
			}
		}
	}
	return nil
}

// Launch returns the command that runs a kernel with the arguments that it has now.
func (p *Platform) Launch(commandType uint32, k *Kernel, grid job.Grid) (*Command, error) {
	if err := k.CheckArguments(); err != nil {
		return nil, err
	}
	launch := &Launch{Program: k.Program.Executable, Kernel: k.Kernel, Grid: grid, Args: make([]Arg, len(k.Args))}
	var memories []*Memory
	for i, setting := range k.Args {
		if launch.Args[i] = setting.Arg; setting.Memory != nil {
			memories = append(memories, setting.Memory)
		}
	}
	for _, m := range k.Indirect {
		if m.Usable() == nil {
			launch.Indirect = append(launch.Indirect, m)
		}
	}
	memories = append(memories, launch.Indirect...)
	c := Marker(commandType, memories...)
	c.held = append(c.held, k.Program)
	if loaded := k.Program.loaded; !slices.Contains(grid.Global[:], 0) {
		c.run = func(e *Event) error {
			launch.WantsAccesses, launch.IsTimed = e.mayConflict(memories), e.Queue.Flags&cl.QueueProfilingEnable != 0
			return p.launch(e, loaded, launch)
		}
	}
	return c, nil
}

func (p *Platform) launch(e *Event, loaded Loaded, launch *Launch) (err error) {
	p.launches++
	p.Reporter.Running(launch.Kernel.Name)
	var outcome *Outcome
	var record func([]Fault, bool)
	p.Unlocked(func() {
		if p.Recorder != nil {
			record = p.Recorder.Before(loaded, launch)
		}
		if outcome, err = loaded.Launch(launch); err == nil && len(outcome.Output) > 0 {
			p.Process.Print(outcome.Output)
		}
	})
	p.Reporter.Ran(err == nil && outcome.Unchecked == "")
	if err != nil {
		return fmt.Errorf("the kernel '%s' cannot run: %w", launch.Kernel.Name, err)
	}
	if outcome.Unchecked != "" {
		d := p.describe(e.step.site, diag.Warning, "unchecked", "the kernel '%s' runs as it is, since it cannot be sanitized", launch.Kernel.Name)
		d.Detail = append(d.Detail, outcome.Unchecked, "what it may write counts as initialized")
		p.Reporter.Report(channel.Finding{Finding: msanrt.Finding{Diagnostic: d}, Kernel: launch.Kernel.Name, Key: d.Message})
	}
	p.checkAccesses(e, outcome.Accesses)
	var anyNew, halt bool
	for _, fault := range outcome.Faults {
		verdict := p.reportFault(e.step.site, launch, fault)
		if anyNew, halt = anyNew || verdict.New, verdict.Halt; halt {
			break
		}
	}
	if record != nil {
		record(outcome.Faults, anyNew)
	}
	p.haltIf(halt)
	return nil
}

func (p *Platform) reportFault(site *callsite.Site, launch *Launch, fault Fault) channel.Verdict {
	finding := channel.Finding{Finding: fault.Finding, Kernel: launch.Kernel.Name}
	d := &finding.Diagnostic
	*d = launch.Program.Rename(*d, p.Sites)
	d.Detail = append(slices.Clip(d.Detail), fmt.Sprintf("in launch %d of the program: '%s' with global size %s and local size %s",
		p.launches, launch.Kernel.Name, launch.Spell(launch.Global), launch.Spell(launch.Local)))
	if options := launch.Program.Options(); options != "" {
		d.Detail = append(d.Detail, "built with "+options)
	}
	p.note(d, site, "the launch is enqueued here")
	if fault.Memory != nil {
		p.note(d, fault.Memory.made, "the memory is %v, made here", fault.Memory)
	}
	finding.Key = fmt.Sprint(d.Location, d.Rule, finding.Kernel, d.Excerpt)
	return p.Reporter.Report(finding)
}

// Spell writes one of a grid's sizes as the launch options do: 640x480.
func (l *Launch) Spell(sizes [3]uint64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes[:l.Dimensions]), "[]"), " ", "x")
}
