package api

import (
	"errors"
	"fmt"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

const handleSize = 8

func parameter(k *core.Kernel, index uint32) *types.Type {
	if int(index) >= len(k.Params) {
		fail(cl.InvalidArgIndex, "arg_index is %d, and the kernel '%s' has %d parameters", index, k.Name, len(k.Params))
	}
	return k.Params[index].Type
}

// setArgument names the parameter in any error of making its setting.
func setArgument(k *core.Kernel, index uint32, makeSetting func(*types.Type) core.Setting) {
	t := parameter(k, index)
	if err := protect(func() { k.Args[index] = new(makeSetting(t)) }); err != nil {
		check(fmt.Errorf("%s: %w", k.Describe(int(index)), err))
	}
}

func (c *call) setKernelArg(k *core.Kernel, index uint32, size uint64, value pointer[byte]) {
	setArgument(k, index, func(t *types.Type) core.Setting {
		switch {
		case t == nil:
			return c.foreignSetting(size, value)
		case t.Kind == types.Pointer && t.Elem.Space == types.Local:
			need(value == 0, cl.InvalidArgValue, "arg_value must be null for local memory")
			need(size > 0 && size <= maxBytes, cl.InvalidArgSize, "arg_size is %d for local memory", size)
			return core.Setting{Arg: core.Arg{Local: int64(size)}}
		case t.Kind == types.Pointer || t.IsOpaque():
			if size != handleSize {
				fail(cl.InvalidArgSize, "arg_size is %d, and a handle has %d bytes", size, handleSize)
			}
			return c.objectSetting(k, t, pointer[core.Handle](value))
		case size != uint64(t.Size()):
			fail(cl.InvalidArgSize, "arg_size is %d, and '%v' has %d bytes", size, t.Unqualified(), t.Size())
		}
		need(value != 0, cl.InvalidArgValue, "arg_value is null")
		return core.Setting{Arg: core.Arg{Value: cloned(value, size)}}
	})
}

// foreignSetting tells what an argument is by its value alone. The driver judges it at the launch.
func (c *call) foreignSetting(size uint64, value pointer[byte]) core.Setting {
	need(size > 0 && size <= maxBytes, cl.InvalidArgSize, "arg_size is %d", size)
	if value == 0 {
		return core.Setting{Arg: core.Arg{Local: int64(size)}}
	}
	if size == handleSize {
		switch object := c.Live(pointer[core.Handle](value).get()).(type) {
		case *core.Memory:
			return core.Setting{Arg: core.Arg{Memory: object}, Object: object}
		case *core.Sampler:
			return core.Setting{Arg: core.Arg{Sampler: object.Sampler}, Object: object}
		}
	}
	return core.Setting{Arg: core.Arg{Value: cloned(value, size)}}
}

func (c *call) objectSetting(k *core.Kernel, t *types.Type, value pointer[core.Handle]) core.Setting {
	if t.Kind == types.Pointer && (value == 0 || value.get() == 0) {
		return core.Setting{}
	}
	need(value != 0, cl.InvalidArgValue, "arg_value is null")
	if t.Kind == types.Sampler {
		s := lookup[*core.Sampler](c, value.get(), "arg_value")
		sameContext(k, s)
		return core.Setting{Arg: core.Arg{Sampler: s.Sampler}, Object: s}
	}
	m := lookup[*core.Memory](c, value.get(), "arg_value")
	sameContext(k, m)
	if t.Kind == types.Pointer {
		needBuffer(m)
	} else {
		need(needImage(m).Shape == t.Shape, cl.InvalidMemObject, "an %v is given for an %v", m.Image.Shape, t.Shape)
		need(m.Flags&cl.MemWriteOnly == 0 || t.Access > types.ReadOnly, cl.InvalidArgValue, "a CL_MEM_WRITE_ONLY image is given for a read_only parameter")
		need(m.Flags&cl.MemReadOnly == 0 || t.Access != types.WriteOnly, cl.InvalidArgValue, "a CL_MEM_READ_ONLY image is given for a write_only parameter")
	}
	return core.Setting{Arg: core.Arg{Memory: m}, Object: m}
}

func (c *call) setKernelArgSVMPointer(k *core.Kernel, index uint32, address uintptr) {
	c.needSVM()
	setArgument(k, index, func(t *types.Type) core.Setting {
		need(t.Kind == types.Pointer && t.Elem.Space != types.Local, cl.InvalidArgValue, "it is no pointer to global or constant memory")
		if address == 0 {
			return core.Setting{}
		}
		m, offset, err := c.NeedSVM(k.Context, address, 0)
		if released, found := errors.AsType[*core.ReleasedError](err); found {
			check(released.WithStatus(cl.InvalidArgValue))
		}
		need(err == nil, cl.InvalidArgValue, "%v", err)
		return core.Setting{Arg: core.Arg{Memory: m, Offset: offset}, Object: m}
	})
}

func (c *call) setKernelExecInfo(k *core.Kernel, name uint32, size uint64, value pointer[byte]) {
	c.needSVM()
	need(value != 0 || size == 0, cl.InvalidValue, "param_value is null")
	switch name {
	case cl.KernelExecInfoSVMPtrs:
		need(size%handleSize == 0, cl.InvalidValue, "param_value_size is %d, which is no number of pointers", size)
		var indirect []*core.Memory
		for _, address := range pointer[pointer[byte]](value).slice(size / handleSize) {
			if address != 0 {
				m, _ := c.shared(k.Context, address, 0)
				indirect = append(indirect, m)
			}
		}
		k.Indirect = indirect
	case cl.KernelExecInfoSVMFineGrainSystem:
		need(size == 4, cl.InvalidValue, "param_value_size is %d, and a cl_bool has 4 bytes", size)
		need(pointer[uint32](value).get() == 0, cl.InvalidOperation, "the device has only coarse-grained shared virtual memory")
	default:
		fail(cl.InvalidValue, "param_name is %#x", name)
	}
}
