// Package msanrt runs a sanitized kernel, and says where it went wrong and why.
//
// A Program is loaded once, and launched any number of times. It checks each launch against the kernel,
// hands it to the embedded engine or to an OpenCL device, and words what either found in the same way.
// A bad read gives zero, a bad write is dropped, and the run goes on, so one run shows every faulty line.
package msanrt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/rewriter"
)

// Program is an instance of a sanitized program. It owns the program-scope variables, and compiles
// each kernel on first use. It is opaque, and safe for concurrent use.
type Program unit.Sealed[instance]

var errNoProgram = errors.New("there is no program: its diagnostics say why it could not be sanitized")

// Load makes an instance whose variables have their first values. A nil program gives nil.
func Load(program *rewriter.Sanitized) *Program {
	sanitized := unit.Open(program)
	if sanitized == nil {
		return nil
	}
	return (*Program)(unit.Seal(newInstance(sanitized)))
}

// Kernel describes one of a program's kernels.
type Kernel struct {
	Name   string
	Params []Param
}

// Param describes a kernel's parameter. Type is in OpenCL C.
type Param struct{ Name, Type string }

// Kernels lists the program's kernels in source order.
func (p *Program) Kernels() (kernels []Kernel) {
	in := unit.Open(p)
	if in == nil {
		return nil
	}
	for _, symbol := range in.sanitized.Checked.Program.Kernels() {
		kernel := Kernel{Name: symbol.Name}
		for _, param := range symbol.Params {
			kernel.Params = append(kernel.Params, Param{param.Name, param.Type.Unqualified().String()})
		}
		kernels = append(kernels, kernel)
	}
	return kernels
}

// Launch runs a kernel. Faults in the kernel are findings; the error is for a kernel that cannot be
// sanitized, for a launch that does not fit the kernel, a budget or the device, and for cancellation.
func (p *Program) Launch(ctx context.Context, launch Launch, options Options) (*Result, error) {
	in := unit.Open(p)
	if in == nil {
		return nil, errNoProgram
	}
	j := &job.Job{
		HaltOnError: options.HaltOnError, DataRaces: options.DataRaces, Quick: options.Quick,
		MaxSteps: cmp.Or(options.MaxSteps, DefaultMaxSteps), MaxMemory: cmp.Or(options.MaxMemory, DefaultMaxMemory),
		Trace: options.Trace, TraceItem: options.TraceItem, Progress: options.Progress,
		NaNs: options.NaNs, Severities: in.sanitized.Checked.Severities,
	}
	j.Observe(ctx)
	if options.Device != "" && j.Instrumentation().Marks != 0 {
		return nil, errors.New("a device cannot give coverage, counts or a trace; only the embedded engine can")
	}
	k, err := in.kernel(launch.Kernel, j)
	if err != nil {
		return nil, err
	}
	if err := bind(j, k.lowered.Program, launch); err != nil {
		return nil, err
	}
	in.acquire(j, k)
	defer j.Release()
	if options.Device != "" {
		return in.runOnDevice(ctx, j, k, options)
	}
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, options.Timeout, fmt.Errorf("the launch did not finish within its limit of %v: %w", options.Timeout, context.DeadlineExceeded))
		defer cancel()
	}
	outcome, err := k.engine.Run(ctx, j)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	k.addFaults(j, outcome)
	recordFindings(j, outcome)
	return resultOf(j, outcome, options), nil
}

// Run is Launch on an instance that the sanitized program keeps for all who call Run.
func Run(ctx context.Context, program *rewriter.Sanitized, launch Launch, options Options) (*Result, error) {
	sanitized := unit.Open(program)
	if sanitized == nil {
		return nil, errNoProgram
	}
	sanitized.Loading.Do(func() { sanitized.Instance = Load(program) })
	return sanitized.Instance.(*Program).Launch(ctx, launch, options)
}

func resultOf(j *job.Job, outcome *job.Outcome, options Options) *Result {
	result := &Result{Findings: findingsOf(j, outcome), Output: outcome.Output, KernelTime: outcome.KernelTime}
	result.Checked, result.Unchecked = checksOf(j, options.Device != "")
	return result
}

// checksOf lists the rules that were on, and those that were not.
func checksOf(j *job.Job, isOnDevice bool) (checked, unchecked []string) {
	checked = append(make([]string, 0, 20), "uninitialized", "out-of-bounds", "misaligned", "dangling", "poisoned", "access-mode", "divide-by-zero")
	embedded := []string{"barrier-divergence", "async-copy", "step-limit"}
	switch {
	case isOnDevice:
		unchecked = append(embedded, "data-race")
	case j.DataRaces:
		checked = append(append(checked, embedded...), "data-race")
	case j.Off&ir.DataRace == 0:
		checked, unchecked = append(append(checked, embedded...), "data-race in local memory"), []string{"data-race"}
	default:
		checked, unchecked = append(checked, embedded...), []string{"data-race"}
	}
	on := (j.Instrumentation().Warnings | ir.AliasedArgument) &^ j.Off
	if !j.Program.Dialect.FiniteMath { // nothing can break it
		on &^= ir.FiniteMath
	}
	return append(checked, on.Rules()...), append(unchecked, ((ir.Injected | ir.AliasedArgument) &^ on &^ ir.FiniteMath).Rules()...)
}
