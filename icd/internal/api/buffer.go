package api

import (
	"math/bits"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// The groups of cl_mem_flags.
const (
	kernelAccess = cl.MemReadWrite | cl.MemWriteOnly | cl.MemReadOnly
	hostAccess   = cl.MemHostWriteOnly | cl.MemHostReadOnly | cl.MemHostNoAccess
	givesData    = cl.MemUseHostPtr | cl.MemCopyHostPtr
	placement    = givesData | cl.MemAllocHostPtr
)

func validateFlags(flags uint64) {
	need(flags&^(kernelAccess|hostAccess|placement) == 0, cl.InvalidValue, "flags is %#x, which has unknown bits", flags)
	need(bits.OnesCount64(flags&kernelAccess) <= 1 && bits.OnesCount64(flags&hostAccess) <= 1 &&
		(flags&cl.MemUseHostPtr == 0 || flags&placement == cl.MemUseHostPtr), cl.InvalidValue, "flags is %#x, whose bits exclude each other", flags)
}

func validateHostPointer(flags uint64, host pointer[byte]) {
	need(host != 0 || flags&givesData == 0, cl.InvalidHostPtr, "host_ptr is null, and flags asks for its data")
	need(host == 0 || flags&givesData != 0, cl.InvalidHostPtr, "host_ptr is given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR")
}

// inherit returns the flags of an object that shares a parent's bytes.
func inherit(flags uint64, parent *core.Memory) uint64 {
	need(flags&placement == 0, cl.InvalidValue, "flags says where the bytes are, which is the parent's to say")
	access, host := flags&kernelAccess, flags&hostAccess
	limit, hostLimit := parent.Flags&(cl.MemReadOnly|cl.MemWriteOnly), parent.Flags&hostAccess
	need(access == 0 || limit == 0 || access == limit, cl.InvalidValue, "flags allows kernels more than the parent does")
	need(host == 0 || hostLimit == 0 || host == hostLimit || host == cl.MemHostNoAccess, cl.InvalidValue, "flags allows the host more than the parent does")
	if access == 0 {
		flags |= parent.Flags & kernelAccess
	}
	if host == 0 {
		flags |= hostLimit
	}
	return flags | parent.Flags&placement
}

func (c *call) newMemory(context *core.Context, layout core.Layout, host core.Host) core.Handle {
	m, err := c.NewMemory(c.site, context, layout, host)
	check(err)
	return m.Handle
}

func (c *call) createBuffer(context *core.Context, flags, size uint64, host pointer[byte]) core.Handle {
	return c.createBufferWithProperties(context, 0, flags, size, host)
}

func (c *call) createBufferWithProperties(context *core.Context, p pointer[uint64], flags, size uint64, host pointer[byte]) core.Handle {
	_, given := properties(p, cl.InvalidProperty)
	validateFlags(flags)
	most := c.Info.Number(cl.DeviceMaxMemAllocSize)
	need(size > 0 && size <= most, cl.InvalidBufferSize, "size is %d, and a buffer has from 1 to %d bytes", size, most)
	validateHostPointer(flags, host)
	var data core.Host
	if host != 0 {
		data = linearHost(host, size)
		shared, offset := c.FindSVM(context, uintptr(host), 1)
		need(shared == nil || int64(size) <= shared.Size-offset, cl.InvalidBufferSize, "size is %d, and host_ptr is %d bytes into %v", size, offset, shared)
	}
	if flags == 0 {
		flags = cl.MemReadWrite
	}
	return c.newMemory(context, core.Layout{Type: cl.MemObjectBuffer, Flags: flags, Size: int64(size), Properties: given}, data)
}

func (c *call) createSubBuffer(parent *core.Memory, flags uint64, kind uint32, region pointer[uint64]) core.Handle {
	needBuffer(parent)
	need(associated(parent) == nil, cl.InvalidMemObject, "the buffer is a sub-buffer itself")
	validateFlags(flags)
	need(kind == cl.BufferCreateTypeRegion, cl.InvalidValue, "buffer_create_type is %#x", kind)
	need(region != 0, cl.InvalidValue, "buffer_create_info is null")
	origin, size := region.get(), region.at(1).get()
	need(size > 0, cl.InvalidBufferSize, "the region's size is 0")
	within(parent, origin, size)
	alignment := c.Info.Number(cl.DeviceMemBaseAddrAlign) / 8
	need(origin%alignment == 0, cl.MisalignedSubBufferOffset, "the region's origin is %d, which is no multiple of %d", origin, alignment)
	layout := core.Layout{Type: cl.MemObjectBuffer, Flags: inherit(flags, parent), Size: int64(size), Parent: parent, Origin: int64(origin)}
	return c.newMemory(parent.Context, layout, core.Host{})
}

func needBuffer(m *core.Memory) {
	need(m.Image == nil, cl.InvalidMemObject, "an image is given in place of a buffer")
}

// associated returns the object that the host made another from, or nil.
func associated(m *core.Memory) *core.Memory {
	if m.Parent == nil || m.Parent.IsSVM() {
		return nil
	}
	return m.Parent
}

func (c *call) getMemObjectInfo(m *core.Memory, query uint32, out answer) {
	var value any
	switch parent := associated(m); query {
	case cl.MemType:
		value = m.Type
	case cl.MemFlags:
		value = m.Flags
	case cl.MemSize:
		value = m.Size
	case cl.MemHostPtr:
		if value = uint64(0); m.Flags&cl.MemUseHostPtr != 0 {
			value = uint64(core.AddressOf(m.Window()))
		}
	case cl.MemMapCount:
		value = uint32(len(m.Mappings))
	case cl.MemReferenceCount:
		value = m.References()
	case cl.MemContext:
		value = m.Context.Lend()
	case cl.MemAssociatedMemObject:
		if value = core.Handle(0); parent != nil {
			value = parent.Lend()
		}
	case cl.MemOffset:
		if value = int64(0); parent != nil {
			value = m.Origin
		}
	case cl.MemUsesSVMPointer:
		value = m.UsesSVM()
	case cl.MemProperties:
		value = m.Properties
	}
	out.give(value)
}
