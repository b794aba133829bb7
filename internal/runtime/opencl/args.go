package opencl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"structs"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// imageDescriptor is cl_image_desc.
type imageDescriptor struct {
	_                               structs.HostLayout
	objectType                      uint32
	width, height, depth, arraySize uint64
	rowPitch, _                     uint64
	_, _                            uint32 // mip levels and samples
	buffer                          uintptr
}

// eachArg stops at the first error, and names the argument in it.
func (j *Job) eachArg(do func(i int, arg *Arg) error) error {
	for i := range j.Args {
		if err := do(i, &j.Args[i]); err != nil {
			return fmt.Errorf("argument '%s': %w", j.Args[i].Name, err)
		}
	}
	return nil
}

// setArgs makes the arguments' objects, still without contents, and gives them to the kernel.
func (l *launcher) setArgs() error {
	l.objects = make([]uintptr, len(l.job.Args))
	return l.job.eachArg(func(i int, arg *Arg) (err error) {
		size, value := uintptr(pointerSize), unsafe.Pointer(&l.objects[i])
		switch arg.Kind {
		case Value:
			size, value = uintptr(len(arg.Data)), unsafe.Pointer(&arg.Data[0])
		case LocalBuffer:
			size, value = uintptr(arg.allocation()), nil
		case Buffer, ConstantBuffer:
			l.objects[i], err = l.createBuffer(arg)
		case SameBuffer:
			l.objects[i] = l.objects[arg.SameAs]
		case ImageArg:
			l.objects[i], err = l.createImage(arg)
		case SamplerArg:
			l.objects[i], err = l.newSampler(l.context, arg.Sampler)
		}
		if err != nil {
			return err
		}
		return l.call("clSetKernelArg", l.kernel, uintptr(i), size, uintptr(value))
	})
}

func (l *launcher) createBuffer(arg *Arg) (uintptr, error) {
	flags := uintptr(cl.MemReadWrite)
	if arg.Kind == ConstantBuffer && !arg.ReadBack {
		flags = cl.MemReadOnly
	}
	return l.create("clCreateBuffer", l.context, flags, uintptr(arg.allocation()), 0)
}

func (l *launcher) createImage(arg *Arg) (_ uintptr, err error) {
	var buffer uintptr
	if arg.Image.Shape == types.Image1DBuffer {
		if buffer, err = l.createBuffer(arg); err != nil {
			return 0, err
		}
	}
	return l.newImage(l.context, arg.Image, buffer, arg.ReadBack)
}

func (library api) newImage(context uintptr, image *picture.Image, buffer uintptr, isWritten bool) (object uintptr, err error) {
	format := [2]uint32{uint32(image.Order), uint32(image.Type)}
	descriptor := imageDescriptor{
		objectType: [...]uint32{
			types.Image1D: cl.MemObjectImage1D, types.Image1DBuffer: cl.MemObjectImage1DBuffer, types.Image1DArray: cl.MemObjectImage1DArray,
			types.Image2D: cl.MemObjectImage2D, types.Image2DArray: cl.MemObjectImage2DArray,
			types.Image2DDepth: cl.MemObjectImage2D, types.Image2DArrayDepth: cl.MemObjectImage2DArray, types.Image3D: cl.MemObjectImage3D,
		}[image.Shape],
		width: uint64(image.Width), height: uint64(image.Height), depth: uint64(image.Depth), arraySize: uint64(image.Layers),
	}
	if buffer != 0 {
		descriptor.buffer, descriptor.rowPitch = buffer, uint64(image.RowPitch)
	}
	create := func(flags uintptr) (uintptr, error) {
		return library.create("clCreateImage", context, flags, uintptr(unsafe.Pointer(&format)), uintptr(unsafe.Pointer(&descriptor)), 0)
	}
	// Many devices can read formats, such as sRGB, that they cannot write.
	if object, err = create(cl.MemReadWrite); errors.Is(err, imageFormatNotSupported) && !isWritten {
		object, err = create(cl.MemReadOnly)
	}
	if err != nil {
		return 0, fmt.Errorf("the device cannot make an %s of %s %s: %w", image.Shape, image.Order, image.Type, err)
	}
	// Drivers disagree on whether padding channels are stored, and a transfer must not overrun the data.
	size, err := library.info("clGetImageInfo", object, cl.ImageElementSize)
	if err == nil && size.number() != uint64(image.PixelSize()) {
		err = fmt.Errorf("the device keeps a pixel of %s %s in %d bytes, not %d", image.Order, image.Type, size.number(), image.PixelSize())
	}
	return object, err
}

func (library api) newSampler(context uintptr, sampler picture.Sampler) (uintptr, error) {
	normalized, filter := uintptr(0), uintptr(cl.FilterNearest)
	if sampler.Normalized() {
		normalized = clTrue
	}
	if sampler.Linear() {
		filter = cl.FilterLinear
	}
	return library.create("clCreateSampler", context, normalized, clAddressNone+uintptr(sampler.Addressing()/2), filter)
}

// upload gives every buffer and image its first contents, which touches all their memory.
func (l *launcher) upload() error {
	err := l.job.eachArg(func(i int, arg *Arg) error {
		switch {
		case arg.Kind == ImageArg:
			return l.transferImage("clEnqueueWriteImage", l.queue, l.objects[i], arg.Image)
		case !arg.isBuffer():
			return nil
		case len(arg.Data) > 0:
			return l.transferBuffer("clEnqueueWriteBuffer", l.objects[i], arg.Data)
		}
		// The longest pattern that divides the size fills fastest.
		size := arg.allocation()
		pattern := bytes.Repeat([]byte{arg.Fill}, int(min(size&-size, largestType)))
		return l.call("clEnqueueFillBuffer", l.queue, l.objects[i], uintptr(unsafe.Pointer(&pattern[0])), uintptr(len(pattern)), 0, uintptr(size), 0, 0, 0)
	})
	if err != nil {
		return err
	}
	return l.call("clFinish", l.queue)
}

func (l *launcher) download() error {
	return l.job.eachArg(func(i int, arg *Arg) error {
		switch {
		case !arg.readsBack() || arg.length() == 0:
			return nil
		case arg.Kind == ImageArg:
			return l.transferImage("clEnqueueReadImage", l.queue, l.objects[i], arg.Image)
		case arg.Data == nil && arg.Counted:
			count := make([]byte, 8)
			if err := l.transferBuffer("clEnqueueReadBuffer", l.objects[i], count); err != nil {
				return err
			}
			arg.Data = make([]byte, min(arg.Size, 16+8*int64(binary.LittleEndian.Uint32(count))))
		case arg.Data == nil:
			arg.Data = make([]byte, arg.Size)
		}
		return l.transferBuffer("clEnqueueReadBuffer", l.objects[i], arg.Data)
	})
}

func (l *launcher) transferBuffer(function string, object uintptr, data []byte) error {
	return l.call(function, l.queue, object, clTrue, 0, uintptr(len(data)), uintptr(unsafe.Pointer(&data[0])), 0, 0, 0)
}

func (library api) transferImage(function string, queue, object uintptr, image *picture.Image) error {
	var origin [3]uint64
	region := [3]uint64{uint64(image.Width), uint64(image.Height), uint64(image.Depth)}
	if image.Shape.IsArray() {
		region[image.Shape.Dimensions()] = uint64(image.Layers)
	}
	return library.call(function, queue, object, clTrue, uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&region)),
		uintptr(image.RowPitch), uintptr(image.SlicePitch), uintptr(unsafe.Pointer(&image.Data[0])), 0, 0, 0)
}
