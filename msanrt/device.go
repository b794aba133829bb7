package msanrt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/device"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/opencl"
)

// loweredForDevice gives a job its program. That has all kernels if it is asked to, and if they
// share variables, so that those are laid out alike in each launch.
func (in *instance) loweredForDevice(j *job.Job, k *kernel, with ir.Instrumentation, isWhole bool) (lowered *unit.Lowered, err error) {
	var refusal unit.Refusal
	symbol := k.kernel.Symbol
	with.Footprints = slices.ContainsFunc(j.Args, func(arg job.Arg) bool { return arg.WantsFootprint && arg.Image == nil })
	if isWhole || slices.ContainsFunc(k.lowered.Program.Objects[1:], func(o *ir.Object) bool { return o.Storage == ir.Static && o.Space == types.Global }) {
		lowered, refusal = in.sanitized.Whole(with)
	} else {
		lowered, refusal = in.sanitized.Kernel(symbol, with)
	}
	if refusal != nil {
		return nil, refusal
	}
	j.Program = lowered.General()
	j.Kernel = j.Program.Kernels[slices.IndexFunc(j.Program.Kernels, func(k *ir.Kernel) bool { return k.Symbol == symbol })]
	return lowered, nil
}

// ExecuteWith is Execute for a caller that keeps memory on a device of its own, with its shadow apart, and launches the text there.
func (in *instance) ExecuteWith(name string, j *job.Job, withShadowImages bool, launch func(*unit.Lowered) (*job.Outcome, error)) (*job.Outcome, []Finding, error) {
	k, err := in.kernel(name, j)
	if err != nil {
		return nil, nil, err
	}
	j.Files = in.sanitized.Checked.Files
	k.askForFootprints(j)
	with := j.Instrumentation()
	with.ShadowApart, with.ShadowImages = true, withShadowImages
	lowered, err := in.loweredForDevice(j, k, with, true)
	if err != nil {
		return nil, nil, err
	}
	outcome, err := launch(lowered)
	if err != nil {
		return nil, nil, err
	}
	k.addFaults(j, outcome)
	return outcome, findingsOf(j, outcome), nil
}

func (in *instance) runOnDevice(ctx context.Context, j *job.Job, k *kernel, options Options) (*Result, error) {
	switch {
	case options.DataRaces:
		return nil, errors.New("a device cannot look for data races; only the embedded engine can")
	case options.Quick:
		return nil, errors.New("a device cannot make a quick run; only the embedded engine can")
	case options.Trace != nil:
		return nil, errors.New("a device cannot trace shadow; only the embedded engine can")
	}
	lowered, err := in.loweredForDevice(j, k, j.Instrumentation(), false)
	if err != nil {
		return nil, err
	}
	outcome, err := device.Run(ctx, j, device.Options{
		Device: options.Device, Source: lowered.Source(), Timeout: cmp.Or(options.Timeout, DefaultTimeout), WarmUp: options.WarmUp,
	})
	_, isBuild := errors.AsType[*opencl.BuildError](err)
	_, isCrash := errors.AsType[*opencl.CrashError](err)
	_, isTimeout := errors.AsType[*opencl.TimeoutError](err)
	switch {
	case err == nil:
		k.addFaults(j, outcome)
		return resultOf(j, outcome, options), nil
	case !isBuild && !isCrash && !isTimeout:
		return nil, err
	}
	lines := strings.Split(err.Error(), "\n")
	entry := j.Files.Describe(j.Kernel.Symbol.Pos, diag.Error, "device", lines[0])
	for _, line := range lines[1:] {
		entry.Detailf("%s", line)
	}
	if isTimeout {
		entry.Detailf("the kernel may need longer or never end, or the driver may still be compiling it")
		entry.Detailf("raise the limit with --timeout, or run it on the embedded engine, which locates an endless loop")
	}
	result := resultOf(j, &job.Outcome{}, options)
	result.Findings = []Finding{{Diagnostic: entry.Diagnostic, Function: j.Kernel.Symbol.Name}}
	result.Checked, result.Unchecked = nil, slices.Concat(result.Checked, result.Unchecked) // the reports are lost with the driver
	return result, nil
}
