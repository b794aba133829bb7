// Package device runs the sanitized text on an OpenCL device.
//
// It is the host's side of package abi. It lays out the shadow of a launch's arguments,
// has package opencl build and launch the text, and turns the records that come
// back into the faults and the output that the embedded engine would give.
package device

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/clvalidate/clvalidate/internal/abi"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/opencl"
)

// Options says where to run what. Source is the text of the job's Program.
type Options struct {
	Device, Source string
	Timeout        time.Duration
	WarmUp         bool
}

// cacheLine keeps the blocks of groups that run at the same time apart.
const cacheLine = 64

// launch is a job in the terms of the sanitized kernel.
type launch struct {
	*job.Job
	*abi.Layout
	args, extents []opencl.Arg
	// sharedSize and stride are the bytes so far of the shared buffer, and of a group's block.
	sharedSize, stride int64
	// shadows has where in the shared buffer the shadow of each argument is, if it has one.
	shadows       map[int]int64
	uninitialized uint64
}

// Run launches a job, and changes its buffers in place.
func Run(ctx context.Context, j *job.Job, options Options) (*job.Outcome, error) {
	if err := refusal(j); err != nil {
		return nil, err
	}
	l := &launch{Job: j, Layout: abi.LayoutOf(j.Program), shadows: map[int]int64{}}
	l.sharedSize, l.stride = int64(len(l.Shared)), l.GroupBytes[j.Kernel]
	for i := range j.Args {
		l.addArgument(i)
	}
	own, err := l.runtimeArguments()
	if err != nil {
		return nil, err
	}
	build := fmt.Sprintf("-cl-std=CL1.2 -D %s=%#xUL", abi.UninitializedMacro, l.uninitialized)
	if j.HaltOnError {
		build += " -D " + abi.HaltMacro + "=1"
	}
	request := &opencl.Job{
		Device: options.Device, Source: options.Source, Options: build, Kernel: j.Kernel.Symbol.Name,
		Dimensions: j.Dimensions, Global: j.Global, Local: j.Local, Offset: j.Offset,
		Args: slices.Concat(l.args, l.extents, own), Timeout: options.Timeout, WarmUp: options.WarmUp,
	}
	result, err := opencl.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	own = request.Args[len(request.Args)-len(own):]
	reports, output, shared := own[0].Data, own[1].Data, own[2].Data
	for i, at := range l.shadows {
		copy(j.Args[i].Shadow, shared[at:])
	}
	outcome := &job.Outcome{KernelTime: result.KernelTime}
	if outcome.Faults, err = l.faults(reports); err != nil {
		return nil, err
	}
	return outcome, l.readOutput(output, outcome)
}

// refusal says what OpenCL C 1.2 cannot do for a job.
func refusal(j *job.Job) error {
	if image := abi.ReadWriteImage(&j.Program.Program); image != nil {
		return fmt.Errorf("the image '%s' is read_write, which a device cannot run as OpenCL C 1.2; the embedded engine can", image.Name)
	}
	for d := range j.Dimensions {
		if j.Global[d]%j.Local[d] != 0 {
			return fmt.Errorf("the global size %d is not a multiple of the local size %d, which a device cannot run as OpenCL C 1.2; the embedded engine can",
				j.Global[d], j.Local[d])
		}
	}
	if items := job.Volume(j.Global); items > abi.MaxWorkItems {
		return fmt.Errorf("the launch has %d work-items, and a sanitized kernel runs at most %d on a device", items, uint64(abi.MaxWorkItems))
	}
	return nil
}

func (l *launch) addArgument(i int) {
	param, given := l.Kernel.Params[i], l.Args[i]
	arg := opencl.Arg{Name: param.Symbol.Name, Kind: opencl.Value, Data: given.Data}
	switch t := param.Symbol.Type; {
	case t.Kind == types.Image:
		arg.Kind, arg.Image, arg.ReadBack = opencl.ImageArg, given.Image, t.Access > types.ReadOnly
	case t.Kind == types.Sampler:
		arg.Kind, arg.Sampler = opencl.SamplerArg, given.Sampler
	case t.Kind != types.Pointer:
	case given.Null:
		arg.Kind = opencl.NullBuffer
		l.describe(i, abi.Null)
	case param.Object.Space == types.Local:
		arg.Kind, arg.Size = opencl.LocalBuffer, given.Size
		_, _, size := l.Planes[param.Object.ID].Offsets(given.Size)
		l.describe(i, l.stride)
		l.stride += size
	default:
		l.addBuffer(i, param.Object, &arg)
	}
	l.args = append(l.args, arg)
}

func (l *launch) addBuffer(i int, o *ir.Object, arg *opencl.Arg) {
	given, planes := l.Args[i], l.Planes[o.ID]
	if arg.Kind, arg.ReadBack = opencl.Buffer, !given.ReadOnly; o.Space == types.Constant {
		arg.Kind, arg.ReadBack = opencl.ConstantBuffer, false
	}
	planes.Shadow = given.Shadow != nil
	shadow, _, size := planes.Offsets(given.Size)
	place := l.sharedSize
	l.sharedSize += size
	if planes.Shadow {
		l.shadows[i], l.uninitialized = place+shadow, l.uninitialized|1<<min(i, 63)
		place |= abi.HasShadow
	}
	l.describe(i, place)
}

// describe adds the ulong2 of a pointer parameter.
func (l *launch) describe(i int, place int64) {
	given := l.Args[i]
	if given.ReadOnly || l.Kernel.Params[i].Object.Space == types.Constant {
		place |= abi.ReadOnly
	}
	if given.WriteOnly {
		place |= abi.WriteOnly
	}
	l.extents = append(l.extents, opencl.Arg{Name: "size of " + l.Kernel.Params[i].Symbol.Name, Data: words(given.Size, place)})
}

func words(values ...int64) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(value))
	}
	return data
}

// runtimeArguments makes the last arguments, within the memory budget.
func (l *launch) runtimeArguments() ([]opencl.Arg, error) {
	if l.Collectives {
		l.stride += 8 * int64(job.Volume(l.Local))
	}
	l.stride = types.AlignUp(l.stride, cacheLine)
	groups := int64(job.Volume(l.Groups()))
	if need := float64(l.stride)*float64(groups) + float64(l.sharedSize); need > float64(l.MaxMemory) {
		return nil, fmt.Errorf("on a device the shadow needs %.0f bytes, with %d for each of %d work-groups, and the memory budget is %d",
			need, l.stride, groups, l.MaxMemory)
	}
	shared := make([]byte, l.sharedSize)
	copy(shared, l.Shared)
	for i, at := range l.shadows {
		copy(shared[at:], l.Args[i].Shadow)
	}
	output := opencl.Arg{Name: "printed output", Kind: opencl.NullBuffer}
	if len(l.Prints) > 0 {
		output.Kind, output.Size, output.ReadBack, output.Counted = opencl.Buffer, 8*abi.OutputWords, true, true
	}
	return []opencl.Arg{
		{Name: "reports", Kind: opencl.Buffer, Size: abi.ReportsSize(len(l.Program.Sites)), ReadBack: true},
		output,
		{Name: "shadow of buffers", Kind: opencl.Buffer, Data: shared, ReadBack: len(l.shadows) > 0},
		{Name: "shadow of local memory", Kind: opencl.Buffer, Size: l.stride * groups},
		{Name: "stride of that shadow", Data: words(l.stride)},
	}, nil
}
