package msanrt

import (
	"io"
	"time"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
)

// Launch is one run of one kernel.
type Launch struct {
	Kernel string
	// Global has one to three sizes. Local and Offset have as many, or none:
	// the group size is then the kernel's required one, or is chosen to fit.
	Global, Local, Offset []uint64
	// Args has one argument for each parameter, in order.
	Args []Arg
}

// Arg is a kernel argument: a Value, *Buffer, Local, *Image or Sampler. A nil *Buffer is a null pointer.
type Arg interface{ isArg() }

// Value is the little-endian bytes of a scalar, vector or struct, padding included.
type Value []byte

// Local is the size in bytes of a local pointer's allocation in each work-group.
type Local int64

// Buffer is global or constant memory. A run changes Data in place. Buffers whose Data
// overlap share those bytes with their state, and pointers into them compare as the bytes lie.
type Buffer struct {
	Data []byte
	// Uninitialized says that nothing has been written yet. From the first launch on,
	// the buffer keeps track of which bytes have been.
	Uninitialized bool
	// ReadOnly and WriteOnly limit what a kernel may do.
	ReadOnly, WriteOnly bool

	slice memory.Slice
	// start is where the kernel's pointer lies in Data.
	start int64
}

// Unset returns, for each byte of Data, the bits that are still uninitialized.
// It is nil for a buffer that was initialized from the start, or has not been in a launch.
func (b *Buffer) Unset() []byte {
	view := b.slice.Last()
	if !b.Uninitialized || view.Allocation == nil {
		return nil
	}
	if shadow := view.Shadow(); shadow != nil {
		return shadow
	}
	return make([]byte, view.Size)
}

// Slice returns a buffer of the bytes from start up to end, with their state, and with bounds of its own.
func (b *Buffer) Slice(start, end int) *Buffer {
	b.slice.View(b.Data, b.Uninitialized)
	return &Buffer{Data: b.Data[start:end:end], Uninitialized: b.Uninitialized, ReadOnly: b.ReadOnly, WriteOnly: b.WriteOnly, slice: b.slice}
}

// Write copies data to an offset, and marks just those bytes as initialized. A change that
// is made through Data is noticed too, but then the whole buffer counts as initialized.
func (b *Buffer) Write(offset int, data []byte) {
	write(&b.slice, b.Data, b.Uninitialized, offset, data)
}

func write(slice *memory.Slice, whole []byte, isUnset bool, offset int, data []byte) {
	view := slice.View(whole, isUnset)
	copy(whole[offset:offset+len(data):len(whole)], data)
	view.Initialize(view.Offset+int64(offset), int64(len(data)))
}

// Image is an image of any shape, which the kernel's parameter gives. A run changes Data in place.
type Image struct {
	// Order and Type name the format as the OpenCL API does, in lower case: "rgba" and "unorm_int8".
	Order, Type string
	// Extents that the shape lacks may be 0. Data is tightly packed.
	Width, Height, Depth, Layers int
	Data                         []byte
	// Uninitialized is as for a Buffer. Only the embedded engine looks at it.
	Uninitialized bool

	slice memory.Slice
}

// Write is as for a Buffer.
func (im *Image) Write(offset int, data []byte) {
	write(&im.slice, im.Data, im.Uninitialized, offset, data)
}

// Sampler is a combination of the values that OpenCL C's CLK_ macros have.
type Sampler uint32

// The parts of a Sampler. The zero Sampler has no addressing mode and the nearest filter.
const (
	NormalizedCoords      Sampler = 1
	AddressClampToEdge    Sampler = 2
	AddressClamp          Sampler = 4
	AddressRepeat         Sampler = 6
	AddressMirroredRepeat Sampler = 8
	FilterLinear          Sampler = 0x20
)

func (Value) isArg()   {}
func (Local) isArg()   {}
func (*Buffer) isArg() {}
func (*Image) isArg()  {}
func (Sampler) isArg() {}

// The budgets of a run whose Options leave them zero.
const (
	DefaultMaxSteps  = 2_000_000_000
	DefaultMaxMemory = 1 << 30
	DefaultTimeout   = time.Minute
)

// Options says where and how to run.
type Options struct {
	// Device selects the OpenCL device whose platform or device name contains it,
	// in any case. If it is empty, the embedded engine runs the kernel.
	Device string
	// DataRaces looks for data races in all memory, as errors. Without it, those in
	// local memory are warnings. Only the embedded engine can find either.
	DataRaces bool
	// NaNs also reports each stored NaN or infinity that the kernel made, and where it made it.
	NaNs bool
	// HaltOnError stops at the first finding that is an error.
	HaltOnError bool
	// Quick runs only the first and the last work-group, on the embedded engine.
	Quick bool
	// MaxSteps bounds the work of each batch of work-items on the embedded engine.
	MaxSteps uint64
	// MaxMemory bounds the bytes of the arguments, and apart from that what the run allocates.
	MaxMemory int64
	// Timeout bounds a launch. Zero means DefaultTimeout on a device, and no bound on the embedded engine.
	Timeout time.Duration
	// WarmUp launches once untimed on a device, so that KernelTime leaves compiling out.
	WarmUp bool
	// Trace receives each poisoning, unpoisoning and shadow lookup of the work-item
	// whose global id is TraceItem, on the embedded engine.
	Trace     io.Writer
	TraceItem [3]uint64
	// Progress is called as work-groups finish on the embedded engine, one call at a time.
	Progress func(done, total uint64)
}

// Result is the outcome of a run. The buffers hold the kernel's results.
type Result struct {
	// Findings has one for each faulty source location, in source order. Some are only warnings.
	Findings []Finding
	// Output is what the kernel printed.
	Output []byte
	// Checked names the rules that were on, and Unchecked the others.
	Checked, Unchecked []string
	// KernelTime is the launch alone, without building or transfers.
	KernelTime time.Duration
}

// Finding is a fault at run time. Its diagnostic says all that the other fields do.
type Finding struct {
	diag.Diagnostic
	Function string `json:"function"`
	// GlobalID and LocalID are those of the lowest work-item affected, and WorkItems counts them all.
	GlobalID  [3]uint64 `json:"globalId"`
	LocalID   [3]uint64 `json:"localId"`
	WorkItems uint64    `json:"workItems"`
	// Object names the variable or parameter of a bad access, which has ObjectSize bytes. Offset and Size give the access.
	Object     string `json:"object,omitempty"`
	ObjectSize int64  `json:"objectSize,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
	Size       int64  `json:"size,omitempty"`
}
