package api

import (
	"math/bits"
	"slices"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

func (c *call) needSVM() {
	need(c.Info.Number(cl.DeviceSVMCapabilities) != 0, cl.InvalidOperation, "the device has no shared virtual memory")
}

func (c *call) svmAlloc(context *core.Context, flags, size uint64, alignment uint32) bareAddress {
	c.needSVM()
	need(flags&(cl.MemSVMFineGrainBuffer|cl.MemSVMAtomics) == 0, cl.InvalidValue, "flags asks for fine-grained memory, and the device has only coarse-grained")
	need(flags&^kernelAccess == 0, cl.InvalidValue, "flags is %#x", flags)
	validateFlags(flags)
	most := c.Info.Number(cl.DeviceMaxMemAllocSize)
	need(size > 0 && size <= most, cl.InvalidValue, "size is %d, and an allocation has from 1 to %d bytes", size, most)
	need(bits.OnesCount32(alignment) <= 1, cl.InvalidValue, "alignment is %d, which is no power of two", alignment)
	m, err := c.NewSVM(c.site, context, flags, int64(size), int64(alignment))
	check(err)
	return bareAddress(core.AddressOf(m.Window()))
}

func (c *call) svmFree(context *core.Context, address uintptr) {
	if address != 0 {
		check(c.FreeSVM(c.site, context, address))
	}
}

func (c *call) enqueueSVMFree(q *core.Queue, pointers list[uintptr], free notifier, order ordering) {
	c.needSVM()
	command := c.FreeSVMLater(slices.Clone(pointers.optional("svm_pointers", cl.InvalidValue)), free.Function, free.Data)
	c.enqueue(q, order, false, command)
}

// shared finds a range of shared virtual memory.
func (c *call) shared(context *core.Context, address pointer[byte], size uint64) (*core.Memory, core.Region) {
	c.needSVM()
	need(address != 0, cl.InvalidValue, "the pointer is null")
	m, offset, err := c.NeedSVM(context, uintptr(address), int64(times(size, 1)))
	check(err)
	return m, core.Linear(offset, int64(size))
}

// sharedIfAny is shared for an address that may be of the host's own memory, for which it gives nil.
func (c *call) sharedIfAny(context *core.Context, address pointer[byte], size uint64) (*core.Memory, core.Region) {
	if m, _ := c.FindSVM(context, uintptr(address), 1); m == nil {
		return nil, core.Region{}
	}
	return c.shared(context, address, size)
}

func (c *call) enqueueSVMMemcpy(q *core.Queue, blocking bool, to, from pointer[byte], size uint64, order ordering) {
	c.needSVM()
	need(to != 0 && from != 0, cl.InvalidValue, "dst_ptr or src_ptr is null")
	need(uint64(max(to, from)-min(to, from)) >= size, cl.MemCopyOverlap, "the source and the destination share bytes")
	destination, toRegion := c.sharedIfAny(q.Context, to, size)
	source, fromRegion := c.sharedIfAny(q.Context, from, size)
	var command *core.Command
	switch {
	case destination != nil && source != nil:
		command = c.Copy(cl.CommandSVMMemcpy, destination, toRegion, source, fromRegion)
	case destination != nil:
		command = c.Write(cl.CommandSVMMemcpy, destination, toRegion, linearHost(from, size))
	case source != nil:
		command = c.Read(cl.CommandSVMMemcpy, source, fromRegion, linearHost(to, size))
	default:
		command = core.CopyHost(cl.CommandSVMMemcpy, linearHost(to, size), linearHost(from, size))
	}
	c.enqueue(q, order, blocking, command)
}

func (c *call) enqueueSVMMemFill(q *core.Queue, address pointer[byte], p pattern, size uint64, order ordering) {
	m, to := c.shared(q.Context, address, size)
	c.enqueue(q, order, false, c.Fill(cl.CommandSVMMemFill, m, to, p.over(uint64(address), size)))
}

func (c *call) enqueueSVMMap(q *core.Queue, blocking bool, flags uint64, address pointer[byte], size uint64, order ordering) {
	m, r := c.shared(q.Context, address, size)
	c.mapRegion(cl.CommandSVMMap, q, m, blocking, flags, r, order)
}

func (c *call) enqueueSVMUnmap(q *core.Queue, address pointer[byte], order ordering) {
	m, _ := c.shared(q.Context, address, 1)
	c.unmap(cl.CommandSVMUnmap, q, m, uintptr(address), order)
}

func (c *call) enqueueSVMMigrateMem(q *core.Queue, pointers list[pointer[byte]], sizes pointer[uint64], flags uint64, order ordering) {
	validateMigration(flags)
	var memories []*core.Memory
	for i, address := range pointers.required("svm_pointers") {
		var size uint64
		if sizes != 0 {
			size = sizes.at(i).get()
		}
		m, _ := c.shared(q.Context, address, size)
		memories = append(memories, m)
	}
	c.enqueue(q, order, false, core.Marker(cl.CommandSVMMigrateMem, memories...))
}
