package api

import (
	"math/bits"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// maxPattern is the size of a long16.
const maxPattern = 128

func needHostReads(m *core.Memory) {
	need(m.Flags&(cl.MemHostWriteOnly|cl.MemHostNoAccess) == 0, cl.InvalidOperation, "the object's flags do not let the host read it")
}

func needHostWrites(m *core.Memory) {
	need(m.Flags&(cl.MemHostReadOnly|cl.MemHostNoAccess) == 0, cl.InvalidOperation, "the object's flags do not let the host write it")
}

func rangeOf(m *core.Memory, offset, size uint64) core.Region {
	needBuffer(m)
	return within(m, offset, size)
}

func (c *call) enqueueReadBuffer(q *core.Queue, m *core.Memory, blocking bool, offset, size uint64, to pointer[byte], order ordering) {
	needHostReads(m)
	c.enqueue(q, order, blocking, c.Read(cl.CommandReadBuffer, m, rangeOf(m, offset, size), linearHost(to, size)), m)
}

func (c *call) enqueueWriteBuffer(q *core.Queue, m *core.Memory, blocking bool, offset, size uint64, from pointer[byte], order ordering) {
	needHostWrites(m)
	c.enqueue(q, order, blocking, c.Write(cl.CommandWriteBuffer, m, rangeOf(m, offset, size), linearHost(from, size)), m)
}

// hostRectangle is the parameters that say which rectangle is moved between a buffer and the host.
type hostRectangle struct {
	BufferOrigin, HostOrigin, Size triple
	Buffer, Host                   pitches
	Data                           pointer[byte]
}

func (r hostRectangle) of(m *core.Memory) (core.Region, core.Host) {
	return rectangleOf(m, r.BufferOrigin, r.Size, r.Buffer), hostRegion(r.Data, rectangle(r.HostOrigin, r.Size, r.Host))
}

func (c *call) enqueueReadBufferRect(q *core.Queue, m *core.Memory, blocking bool, r hostRectangle, order ordering) {
	needHostReads(m)
	from, to := r.of(m)
	c.enqueue(q, order, blocking, c.Read(cl.CommandReadBufferRect, m, from, to), m)
}

func (c *call) enqueueWriteBufferRect(q *core.Queue, m *core.Memory, blocking bool, r hostRectangle, order ordering) {
	needHostWrites(m)
	to, from := r.of(m)
	c.enqueue(q, order, blocking, c.Write(cl.CommandWriteBufferRect, m, to, from), m)
}

func (c *call) copyOf(commandType uint32, source *core.Memory, from core.Region, destination *core.Memory, to core.Region) *core.Command {
	need(!core.Overlap(source, from, destination, to), cl.MemCopyOverlap, "the source and the destination share bytes")
	return c.Copy(commandType, destination, to, source, from)
}

func (c *call) enqueueCopyBuffer(q *core.Queue, source, destination *core.Memory, from, to, size uint64, order ordering) {
	command := c.copyOf(cl.CommandCopyBuffer, source, rangeOf(source, from, size), destination, rangeOf(destination, to, size))
	c.enqueue(q, order, false, command, source, destination)
}

func (c *call) enqueueCopyBufferRect(q *core.Queue, source, destination *core.Memory, fromOrigin, toOrigin, size triple, fromPitches, toPitches pitches, order ordering) {
	from, to := rectangleOf(source, fromOrigin, size, fromPitches), rectangleOf(destination, toOrigin, size, toPitches)
	need(source != destination || from.RowPitch == to.RowPitch || from.SlicePitch == to.SlicePitch, cl.InvalidValue, "a copy within one buffer has different pitches")
	c.enqueue(q, order, false, c.copyOf(cl.CommandCopyBufferRect, source, from, destination, to), source, destination)
}

// pattern is what a fill repeats.
type pattern struct {
	Bytes pointer[byte]
	Size  uint64
}

func (p pattern) over(offset, size uint64) []byte {
	need(p.Bytes != 0, cl.InvalidValue, "pattern is null")
	need(bits.OnesCount64(p.Size) == 1 && p.Size <= maxPattern, cl.InvalidValue, "pattern_size is %d, not a power of two up to %d", p.Size, maxPattern)
	need(offset%p.Size == 0 && size%p.Size == 0, cl.InvalidValue, "the start or the size of the range is no multiple of pattern_size, %d", p.Size)
	return cloned(p.Bytes, p.Size)
}

func (c *call) enqueueFillBuffer(q *core.Queue, m *core.Memory, p pattern, offset, size uint64, order ordering) {
	c.enqueue(q, order, false, c.Fill(cl.CommandFillBuffer, m, rangeOf(m, offset, size), p.over(offset, size)), m)
}

// mapRegion enqueues a mapping, and returns its address.
func (c *call) mapRegion(commandType uint32, q *core.Queue, m *core.Memory, blocking bool, flags uint64, r core.Region, order ordering) uintptr {
	need(r.Volume() > 0, cl.InvalidValue, "size is 0")
	need(flags <= cl.MapWriteInvalidateRegion, cl.InvalidValue, "map_flags is %#x", flags)
	if flags&cl.MapRead != 0 {
		needHostReads(m)
	}
	if flags&^cl.MapRead != 0 {
		needHostWrites(m)
	}
	request := c.request(q, order, m)
	// Drivers take no flags to mean both.
	mapping, command := c.Map(c.site, commandType, m, r, flags != cl.MapRead)
	if err := protect(func() { c.submit(request, order, blocking, command) }); err != nil {
		m.Forget(mapping)
		check(err)
	}
	return mapping.Address
}

func (c *call) enqueueMapBuffer(q *core.Queue, m *core.Memory, blocking bool, flags, offset, size uint64, order ordering) uintptr {
	return c.mapRegion(cl.CommandMapBuffer, q, m, blocking, flags, rangeOf(m, offset, size), order)
}

func (c *call) unmap(commandType uint32, q *core.Queue, m *core.Memory, address uintptr, order ordering) {
	request := c.request(q, order, m)
	command, err := c.Unmap(commandType, m, address)
	check(err)
	c.submit(request, order, false, command)
}

func (c *call) enqueueUnmapMemObject(q *core.Queue, m *core.Memory, address uintptr, order ordering) {
	c.unmap(cl.CommandUnmapMemObject, q, m, address, order)
}

func validateMigration(flags uint64) {
	need(flags&^(cl.MigrateMemObjectHost|cl.MigrateMemObjectContentUndefined) == 0, cl.InvalidValue, "flags is %#x", flags)
}

func (c *call) memories(q *core.Queue, handles []core.Handle, name string) (memories []*core.Memory) {
	for _, handle := range handles {
		m := lookup[*core.Memory](c, handle, name)
		sameContext(q, m)
		memories = append(memories, m)
	}
	return memories
}

func (c *call) enqueueMigrateMemObjects(q *core.Queue, handles list[core.Handle], flags uint64, order ordering) {
	validateMigration(flags)
	c.enqueue(q, order, false, core.Marker(cl.CommandMigrateMemObjects, c.memories(q, handles.required("mem_objects"), "mem_objects")...))
}
