package api

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

const (
	// chosenGroupSize bounds a group when neither the host nor the kernel gives its size.
	chosenGroupSize = 64
	maxWorkItems    = 1 << 62
)

// sizes is the parameters that give the work-items of a launch.
type sizes struct {
	Dimensions            uint32
	Offset, Global, Local pointer[uint64]
}

func (s sizes) grid() job.Grid {
	if s.Dimensions < 1 || s.Dimensions > 3 {
		fail(cl.InvalidWorkDimension, "work_dim is %d", s.Dimensions)
	}
	grid := job.Grid{Dimensions: int(s.Dimensions), Global: [3]uint64{1, 1, 1}, Local: [3]uint64{1, 1, 1}}
	fill := func(to *[3]uint64, from pointer[uint64]) {
		if from != 0 {
			copy(to[:], from.slice(uint64(s.Dimensions)))
		}
	}
	if s.Global == 0 { // OpenCL 2.1 made that a launch of nothing
		grid.Global[0] = 0
	}
	fill(&grid.Global, s.Global)
	fill(&grid.Offset, s.Offset)
	fill(&grid.Local, s.Local)
	return grid
}

func (c *call) enqueueNDRangeKernel(q *core.Queue, k *core.Kernel, s sizes, order ordering) {
	c.launch(cl.CommandNDRangeKernel, q, k, s.grid(), s.Local != 0, order)
}

func (c *call) getKernelSuggestedLocalWorkSize(q *core.Queue, k *core.Kernel, dimensions uint32, offset, global, suggested pointer[uint64]) {
	sameContext(q, k)
	grid := sizes{Dimensions: dimensions, Offset: offset, Global: global}.grid()
	need(!slices.Contains(grid.Global[:], 0), cl.InvalidGlobalWorkSize, "global_work_size is null, or has a 0")
	grid = c.completeGrid(k, grid, false)
	check(k.CheckArguments())
	need(suggested != 0, cl.InvalidValue, "suggested_local_work_size is null")
	copy(suggested.slice(uint64(dimensions)), grid.Local[:])
}

func (c *call) enqueueTask(q *core.Queue, k *core.Kernel, order ordering) {
	c.launch(cl.CommandTask, q, k, job.Grid{Dimensions: 1, Global: [3]uint64{1, 1, 1}, Local: [3]uint64{1, 1, 1}}, true, order)
}

func (c *call) launch(commandType uint32, q *core.Queue, k *core.Kernel, grid job.Grid, hasLocal bool, order ordering) {
	request := c.request(q, order, k)
	command, err := c.Launch(commandType, k, c.completeGrid(k, grid, hasLocal))
	check(err)
	if needed, most := k.LocalMemory(), c.Info.Number(cl.DeviceLocalMemSize); needed > most {
		fail(cl.OutOfResources, "the kernel '%s' needs %d bytes of local memory, and the device has %d", k.Name, needed, most)
	}
	c.submit(request, order, false, command)
}

// completeGrid checks the sizes, and chooses the local one if the host has not.
func (c *call) completeGrid(k *core.Kernel, grid job.Grid, hasLocal bool) job.Grid {
	items := 1.0
	for axis, size := range grid.Global {
		if items *= float64(size); size > math.MaxUint64-grid.Offset[axis] {
			fail(cl.InvalidGlobalOffset, "the offset %d and the size %d are more than a size_t holds", grid.Offset[axis], size)
		}
	}
	if items > maxWorkItems {
		fail(cl.InvalidGlobalWorkSize, "the global size %v has too many work-items", grid.Global)
	}
	switch {
	case items == 0:
	case hasLocal:
		c.validateGroup(k, grid)
	case k.RequiredGroup[0] != 0:
		grid.Local = k.RequiredGroup
		c.validateGroup(k, grid)
	default:
		grid.ChooseLocal(min(chosenGroupSize, k.MaxGroupSize()), c.Info.Sizes(cl.DeviceMaxWorkItemSizes))
	}
	return grid
}

func (c *call) validateGroup(k *core.Kernel, grid job.Grid) {
	if k.RequiredGroup[0] != 0 && grid.Local != k.RequiredGroup {
		fail(cl.InvalidWorkGroupSize, "the local size is %v, and the kernel '%s' requires %v", grid.Local, k.Name, k.RequiredGroup)
	}
	if float64(grid.Local[0])*float64(grid.Local[1])*float64(grid.Local[2]) > float64(k.MaxGroupSize()) {
		fail(cl.InvalidWorkGroupSize, "the local size is %v, and the kernel '%s' can have %d work-items in a group", grid.Local, k.Name, k.MaxGroupSize())
	}
	allowsShort := k.Program.Executable.AllowsShortGroups && c.Info.Number(cl.DeviceNonUniformWorkGroupSupport) != 0
	for axis, most := range c.Info.Sizes(cl.DeviceMaxWorkItemSizes) {
		switch size := grid.Local[axis]; {
		case size > most:
			fail(cl.InvalidWorkItemSize, "the local size is %d in dimension %d, and the device allows %d", size, axis, most)
		case size == 0 || grid.Global[axis]%size != 0 && !allowsShort:
			fail(cl.InvalidWorkGroupSize, "the local size %d does not divide the global size %d in dimension %d", size, grid.Global[axis], axis)
		}
	}
}

func (c *call) enqueueNativeKernel(q *core.Queue, function uintptr, args pointer[byte], size uint64, handles list[core.Handle], places pointer[pointer[byte]], order ordering) {
	need(c.Info.Number(cl.DeviceExecutionCapabilities)&cl.ExecNativeKernel != 0, cl.InvalidOperation, "the device cannot run native kernels")
	need(function != 0, cl.InvalidValue, "user_func is null")
	need((args == 0) == (size == 0), cl.InvalidValue, "args does not agree with cb_args")
	need((handles.Count == 0) == (places == 0), cl.InvalidValue, "args_mem_loc does not agree with num_mem_objects")
	copied := cloned(args, size)
	memories := c.memories(q, handles.optional("mem_list", cl.InvalidValue), "mem_list")
	for i, m := range memories {
		needBuffer(m)
		offset := uint64(places.at(i).get() - args)
		need(offset < size && size-offset >= handleSize, cl.InvalidValue, "element %d of args_mem_loc is outside args", i)
		binary.NativeEndian.PutUint64(copied[offset:], uint64(core.AddressOf(m.Window())))
	}
	c.enqueue(q, order, false, c.Native(function, copied, memories))
}
