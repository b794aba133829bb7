package opencl

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// kernelNeeds is what the driver says of a built kernel.
type kernelNeeds struct {
	args, maxGroup, localMemory uint64
	requiredGroup               [3]uint64 // all zero without reqd_work_group_size
}

// validate refuses a job that no device could run.
func (j *Job) validate() error {
	if j.Dimensions < 1 || j.Dimensions > 3 {
		return fmt.Errorf("a launch has 1 to 3 dimensions, not %d", j.Dimensions)
	}
	if local := j.Local[:j.Dimensions]; j.Local != [3]uint64{} && slices.Contains(local, 0) {
		return fmt.Errorf("the work-group size %s has a zero in it", spell(local))
	}
	for i, size := range j.Global[:j.Dimensions] {
		if size > math.MaxUint64-j.Offset[i] {
			return fmt.Errorf("the global size %d and offset %d together do not fit in size_t", size, j.Offset[i])
		}
	}
	if global := j.Global[:j.Dimensions]; job.Product(global...) == math.MaxUint64 {
		return fmt.Errorf("the global size %s has more work-items than size_t can count", spell(global))
	}
	return j.eachArg(func(i int, arg *Arg) error {
		switch {
		case arg.Kind > SameBuffer:
			return fmt.Errorf("unknown kind %d", arg.Kind)
		case arg.Kind == SameBuffer && (arg.SameAs < 0 || arg.SameAs >= i || !j.Args[arg.SameAs].isBuffer()):
			return fmt.Errorf("argument %d is no earlier buffer", arg.SameAs)
		case arg.Size < 0:
			return fmt.Errorf("its size %d is negative", arg.Size)
		case arg.Kind == Value && len(arg.Data) == 0:
			return errors.New("a value needs at least one byte")
		case arg.Kind == SamplerArg && arg.Sampler.Addressing() > picture.AddressMirroredRepeat:
			return fmt.Errorf("the sampler %#x has an unknown addressing mode", arg.Sampler)
		case arg.Kind == ImageArg && arg.Image == nil:
			return errors.New("the image is missing")
		case arg.Kind == ImageArg:
			return arg.Image.Validate()
		}
		return nil
	})
}

// checkDevice makes the checks that need not wait for the build.
func (j *Job) checkDevice(d *Device) error {
	switch {
	case d.AddressBits != 64:
		return fmt.Errorf("%s has %d-bit addresses, and 64 bits are needed", d.Name, d.AddressBits)
	case !d.LittleEndian:
		return fmt.Errorf("%s is big-endian, and a little-endian device is needed", d.Name)
	case strings.HasPrefix(d.Version, "OpenCL 1.0") || strings.HasPrefix(d.Version, "OpenCL 1.1"):
		return fmt.Errorf("%s has %s, and OpenCL 1.2 or later is needed", d.Name, d.Version)
	}
	local := j.Local[:j.Dimensions]
	for i, size := range local {
		if size > d.MaxWorkItemSizes[i] {
			return fmt.Errorf("the work-group size in dimension %d is %d, above the device's limit of %d", i, size, d.MaxWorkItemSizes[i])
		}
	}
	if job.Product(local...) > d.MaxWorkGroupSize {
		return fmt.Errorf("a work-group of %s has %d work-items, above the device's limit of %d", spell(local), job.Product(local...), d.MaxWorkGroupSize)
	}
	var parameters, constants, memory uint64
	return j.eachArg(func(_ int, arg *Arg) error {
		size := arg.allocation()
		if arg.Kind == Value {
			parameters += size
		} else {
			parameters += pointerSize
		}
		if arg.Kind == ConstantBuffer {
			constants++
		}
		allocated := arg.isBuffer() || arg.Kind == ImageArg
		if allocated {
			memory += size
		}
		switch {
		case arg.Kind == ImageArg && !d.Images:
			return fmt.Errorf("%s does not support images", d.Name)
		case parameters > d.MaxParameterSize:
			return fmt.Errorf("it brings the parameters to %d bytes, above the device's limit of %d", parameters, d.MaxParameterSize)
		case constants > d.MaxConstantArgs:
			return fmt.Errorf("it is constant buffer number %d, above the device's limit of %d", constants, d.MaxConstantArgs)
		case arg.Kind == ConstantBuffer && size > d.MaxConstantBuffer:
			return fmt.Errorf("it has %d bytes, above the device's limit of %d for a constant buffer", size, d.MaxConstantBuffer)
		case arg.Kind == LocalBuffer && size > d.LocalMemory:
			return fmt.Errorf("it has %d bytes, above the device's limit of %d for local memory", size, d.LocalMemory)
		case allocated && size > d.MaxAllocation:
			return fmt.Errorf("it has %d bytes, above the device's limit of %d for one allocation", size, d.MaxAllocation)
		case memory > d.GlobalMemory:
			return fmt.Errorf("it brings global memory to %d bytes, above the device's limit of %d", memory, d.GlobalMemory)
		case arg.Kind == ImageArg:
			return checkImageSize(arg.Image, d)
		}
		return nil
	})
}

func checkImageSize(image *picture.Image, d *Device) error {
	limits := [4]uint64{d.MaxImage2D[0], d.MaxImage2D[1], 1, max(d.MaxImageLayers, 1)}
	switch image.Shape {
	case types.Image1DBuffer:
		limits[0] = d.MaxImageBuffer
	case types.Image3D:
		copy(limits[:], d.MaxImage3D[:])
	}
	for i, extent := range []int{image.Width, image.Height, image.Depth, image.Layers} {
		if uint64(extent) > limits[i] {
			name := [...]string{"width", "height", "depth", "number of layers"}[i]
			return fmt.Errorf("its %s is %d, above the device's limit of %d for an %s", name, extent, limits[i], image.Shape)
		}
	}
	return nil
}

func (j *Job) checkKernel(d *Device, needs kernelNeeds) error {
	local := j.Local[:j.Dimensions]
	group := [3]uint64{1, 1, 1}
	copy(group[:], local)
	switch {
	case needs.args != uint64(len(j.Args)):
		return fmt.Errorf("kernel '%s' takes %d arguments, not %d", j.Kernel, needs.args, len(j.Args))
	case needs.requiredGroup != [3]uint64{} && needs.requiredGroup != group:
		return fmt.Errorf("kernel '%s' requires a work-group of %s, not %s", j.Kernel, spell(needs.requiredGroup[:]), spell(group[:]))
	case job.Product(local...) > needs.maxGroup:
		return fmt.Errorf("a work-group of %s has %d work-items, above the device's limit of %d for kernel '%s'", spell(local), job.Product(local...), needs.maxGroup, j.Kernel)
	case needs.localMemory > d.LocalMemory:
		return fmt.Errorf("kernel '%s' needs %d bytes of local memory, above the device's limit of %d", j.Kernel, needs.localMemory, d.LocalMemory)
	}
	used := needs.localMemory
	return j.eachArg(func(_ int, arg *Arg) error {
		if arg.Kind != LocalBuffer {
			return nil
		}
		used += arg.allocation()
		if used > d.LocalMemory {
			return fmt.Errorf("its %d bytes bring local memory to %d, above the device's limit of %d", arg.allocation(), used, d.LocalMemory)
		}
		return nil
	})
}

// checkUniform explains a refused launch. It is no check beforehand, because
// smaller last groups are allowed by some devices for some versions of the language.
func (j *Job) checkUniform() error {
	global, local := j.Global[:j.Dimensions], j.Local[:j.Dimensions]
	for i, size := range local {
		if size != 0 && global[i]%size != 0 {
			return fmt.Errorf("the device needs a work-group size that divides the global size, and %s does not divide %s", spell(local), spell(global))
		}
	}
	return nil
}

func spell(sizes []uint64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", " x ")
}
