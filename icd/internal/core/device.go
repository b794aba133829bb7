package core

import (
	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
	"github.com/clvalidate/clvalidate/msanrt"
)

// Device is what does the work of commands. Allocate and Load may be called at any time.
// The other methods, of it and of what it returns, are called for one command at a time.
type Device interface {
	// Allocate makes storage for a memory object that is a part of no other. The window is where the
	// host sees its bytes while they are mapped, and holds the first contents if it is initialized.
	Allocate(owner *Memory, window []byte, initialized bool) (Storage, error)
	Load(*build.Executable) (Loaded, error)
	// Settle waits for the work that its methods have only started.
	Settle() error
}

// Storage is the bytes of one allocation, and which of them have been written.
type Storage interface {
	// Read and Write may be given the window's own bytes.
	Read(offset int64, to []byte) error
	Write(offset int64, from []byte) error
	Fill(offset, size int64, pattern []byte) error
	// Copy carries the state of the bytes with them.
	Copy(offset int64, source Storage, sourceOffset, size int64) error
	// Unset finds the bytes of a range that nothing has written.
	Unset(offset, size int64) (first, count int64)
	// Shadow returns a copy with a set bit for each that is uninitialized, or nil if none is.
	Shadow(offset, size int64) []byte
	Release()
}

// Loaded is a program on the device, with its program-scope variables.
type Loaded interface {
	Launch(*Launch) (*Outcome, error)
	// MaxGroupSize may be called at any time.
	MaxGroupSize(*build.Kernel) uint64
	Release()
}

// Launch is one run of a kernel, whose arguments are known to fit it.
type Launch struct {
	Program *build.Executable
	Kernel  *build.Kernel
	job.Grid
	Args []Arg
	// Indirect is the memory that the kernel may reach through stored pointers.
	Indirect []*Memory
	// WantsAccesses asks for Outcome.Accesses.
	WantsAccesses bool
	// IsTimed says that the launch must be over when the device returns.
	IsTimed bool
}

// Arg is a kernel's argument. A null pointer has none of the parts.
type Arg struct {
	Value []byte
	// Memory is a buffer, an image or shared virtual memory, which a pointer may point Offset bytes into.
	Memory *Memory
	Offset int64
	// Local is the bytes behind a local pointer.
	Local   int64
	Sampler picture.Sampler
}

// Outcome is what a launch printed, touched and met.
type Outcome struct {
	Output   []byte
	Accesses []Access
	Faults   []Fault
	// Unchecked says why the kernel ran as it is, if it did.
	Unchecked string
}

// Fault is a finding in a kernel.
type Fault struct {
	msanrt.Finding
	// Memory is the object that a bad access was meant for, or that an uninitialized value came from. It may be nil.
	Memory *Memory
}

// Recorder saves launches, so that they can be run again without the host.
type Recorder interface {
	// Before is called ahead of each launch. What it returns is called after it, with the
	// launch's faults, and whether any is reported for the first time.
	Before(Loaded, *Launch) (after func(faults []Fault, anyNew bool))
}
