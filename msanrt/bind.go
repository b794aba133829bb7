package msanrt

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/dialect"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// chosenGroupSize bounds a group when neither the launch nor the kernel gives its size.
const chosenGroupSize = 64

// bind fills in a job's kernel, grid and arguments, or says why the launch does not fit.
func bind(j *job.Job, program *ir.Program, launch Launch) (err error) {
	j.Kernel = program.Kernels[0]
	if len(launch.Args) != len(j.Kernel.Params) {
		return fmt.Errorf("kernel '%s' has %d parameters, and the launch gives %d arguments", launch.Kernel, len(j.Kernel.Params), len(launch.Args))
	}
	if j.Grid, err = gridOf(launch, j.Kernel.Symbol.RequiredGroup, program.Dialect); err != nil {
		return err
	}
	var total int64
	j.Args = make([]job.Arg, 0, len(launch.Args))
	for i, param := range j.Kernel.Params {
		arg, err := argumentFor(param.Symbol.Type, launch.Args[i])
		if err != nil {
			return fmt.Errorf("parameter '%s' of kernel '%s': %w", param.Symbol.Name, launch.Kernel, err)
		}
		j.Args = append(j.Args, arg)
		if arg.Image != nil {
			arg.Size = int64(len(arg.Image.Data))
		}
		total += min(arg.Size, math.MaxInt64/int64(len(launch.Args)))
		if total > j.MaxMemory {
			return fmt.Errorf("the arguments need %d bytes or more, and the memory budget is %d", total, j.MaxMemory)
		}
	}
	for i, arg := range launch.Args {
		switch arg := arg.(type) {
		case *Buffer:
			if arg != nil {
				j.Args[i].View = arg.slice.View(arg.Data, arg.Uninitialized)
			}
		case *Image:
			j.Args[i].View = arg.slice.View(arg.Data, arg.Uninitialized)
		}
	}
	return nil
}

func gridOf(launch Launch, required [3]uint64, d *dialect.Dialect) (job.Grid, error) {
	grid := job.Grid{Dimensions: len(launch.Global), Global: [3]uint64{1, 1, 1}, Local: [3]uint64{1, 1, 1}}
	if grid.Dimensions < 1 || grid.Dimensions > 3 {
		return grid, fmt.Errorf("the global size needs 1 to 3 dimensions, not %d", grid.Dimensions)
	}
	for _, sizes := range [][]uint64{launch.Local, launch.Offset} {
		if len(sizes) != 0 && len(sizes) != grid.Dimensions {
			return grid, fmt.Errorf("the global size has %d dimensions, so %v must have as many", grid.Dimensions, sizes)
		}
	}
	if slices.Contains(launch.Global, 0) || slices.Contains(launch.Local, 0) {
		return grid, errors.New("a global or local size cannot be 0")
	}
	copy(grid.Global[:], launch.Global)
	copy(grid.Offset[:], launch.Offset)
	switch {
	case len(launch.Local) > 0:
		copy(grid.Local[:], launch.Local)
	case required[0] != 0:
		grid.Local = required
	default:
		grid.ChooseLocal(chosenGroupSize, grid.Global)
	}
	if required[0] != 0 && grid.Local != required {
		return grid, fmt.Errorf("the kernel requires the work-group size %v, not %v", required, grid.Local)
	}
	if d.Target != nil && (len(launch.Local) > 0 || required[0] != 0) {
		if err := target.CheckGroup(d.Target, grid.Local); err != nil {
			return grid, fmt.Errorf("the launch has %w", err)
		}
	}
	for _, sizes := range [][3]uint64{grid.Global, grid.Local} {
		high, area := bits.Mul64(sizes[0], sizes[1])
		if higher, volume := bits.Mul64(area, sizes[2]); high|higher != 0 || volume > 1<<62 {
			return grid, fmt.Errorf("the size %v has too many work-items", sizes)
		}
	}
	for i := range 3 {
		if _, carry := bits.Add64(grid.Global[i], grid.Offset[i], 0); carry != 0 {
			return grid, fmt.Errorf("the global offset %d is too large", grid.Offset[i])
		}
		if grid.Global[i]%grid.Local[i] != 0 && (d.Version < dialect.CL20 || d.UniformWorkGroups) {
			return grid, fmt.Errorf("the global size %d is not a multiple of the local size %d, which only OpenCL C 2.0 and later allow",
				grid.Global[i], grid.Local[i])
		}
	}
	return grid, nil
}

func argumentFor(t *types.Type, given Arg) (job.Arg, error) {
	isPointer := t.Kind == types.Pointer
	switch arg := given.(type) {
	case *Buffer:
		if isPointer && t.Elem.Space != types.Local {
			if arg == nil {
				return job.Arg{Null: true}, nil
			}
			return job.Arg{Data: arg.Data, Size: int64(len(arg.Data)), Start: arg.start, ReadOnly: arg.ReadOnly, WriteOnly: arg.WriteOnly}, nil
		}
	case Local:
		if isPointer && t.Elem.Space == types.Local && arg > 0 {
			return job.Arg{Size: int64(arg)}, nil
		}
	case Value:
		if !isPointer && !t.IsOpaque() && int64(len(arg)) == t.Size() {
			return job.Arg{Data: arg}, nil
		}
	case Sampler:
		if t.Kind == types.Sampler {
			return job.Arg{Sampler: picture.Sampler(arg)}, nil
		}
	case *Image:
		if t.Kind == types.Image && arg != nil {
			image, err := arg.shaped(t.Shape)
			return job.Arg{Image: image}, err
		}
	}
	needed := fmt.Sprintf("a value of %d bytes", t.Size())
	switch {
	case isPointer && t.Elem.Space == types.Local:
		needed = "a local size above 0"
	case isPointer:
		needed = "a buffer"
	case t.Kind == types.Image:
		needed = "an image"
	case t.Kind == types.Sampler:
		needed = "a sampler"
	}
	return job.Arg{}, fmt.Errorf("'%v' needs %s", t.Unqualified(), needed)
}

func (im *Image) shaped(shape types.Shape) (*picture.Image, error) {
	order, orderErr := picture.ParseOrder(im.Order)
	channel, channelErr := picture.ParseChannelType(im.Type)
	if err := errors.Join(orderErr, channelErr); err != nil {
		return nil, err
	}
	image := &picture.Image{
		Shape: shape, Order: order, Type: channel, Data: im.Data,
		Width: im.Width, Height: max(im.Height, 1), Depth: max(im.Depth, 1), Layers: max(im.Layers, 1),
	}
	return image, image.Validate()
}
