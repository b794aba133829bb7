// Command icd is libclvalidate.so, the OpenCL platform that `clvalidate exec` gives to a host program:
//
//	go build -buildmode=c-shared -o libclvalidate.so ./icd
//
// It is the only part of the project that needs cgo. It passes each call to package api
// as an index and some words, and does for package core what only C can.
package main

/*
#cgo LDFLAGS: -lm -ldl
#include "bridge.h"
*/
import "C"

import (
	"runtime/cgo"
	"slices"
	"unsafe"

	"github.com/clvalidate/clvalidate/icd/internal/api"
	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/internal/tool/collector"
)

var (
	library *api.Library
	table   []*api.Entry
)

func main() {}

//export clvalidateStart
func clvalidateStart() {
	collector.Tune()
	table = api.Table()
	for i, entry := range table {
		*C.entry_at(C.int(i)) = C.struct_entry{
			words: C.uint8_t(entry.Words), needs_stack: flag(entry.NeedsStack),
			returns_pointer: flag(entry.ReturnsPointer), has_error_code: flag(entry.HasErrorCode),
		}
	}
	library = open(process{})
	library.Extension = extension
}

func flag(condition bool) C.uint8_t {
	if condition {
		return 1
	}
	return 0
}

// extension also gives a loader the two functions that it needs before it has a handle.
func extension(name string) uintptr {
	function := map[string]string{
		"clIcdGetPlatformIDsKHR": "clGetPlatformIDs", "clGetPlatformInfo": name,
		"clGetKernelSubGroupInfoKHR": name, "clGetKernelSuggestedLocalWorkSizeKHR": name,
	}[name]
	i := slices.IndexFunc(table, func(entry *api.Entry) bool { return entry.Name == function })
	if i < 0 {
		return 0
	}
	return at[[C.MAX_ENTRIES]uintptr](uintptr(C.dispatch_table()))[i]
}

func stackOf(frame *C.struct_frame) callsite.Stack {
	return callsite.Stack{
		Native: *(*[callsite.Depth]uintptr)(unsafe.Pointer((*[callsite.Depth]C.uintptr_t)(&frame.stack))), //nolint:unconvert // it compiles only if C's length is the same
		Python: C.GoStringN(frame.python, C.int(frame.python_size)),
	}
}

//export clvalidateEnter
func clvalidateEnter(frame *C.struct_frame) {
	words := (*[api.MaxWords]uintptr)(unsafe.Pointer((*[api.MaxWords]C.uintptr_t)(&frame.words))) //nolint:unconvert // it compiles only if C's length is the same
	result, failure := library.Enter(table[frame.index], words[:], stackOf(frame))
	frame.result = C.uintptr_t(result)
	if failure != nil {
		frame.failure = C.uintptr_t(cgo.NewHandle(failure))
	}
}

//export clvalidateReport
func clvalidateReport(frame *C.struct_frame) {
	failure := cgo.Handle(frame.failure)
	defer failure.Delete()
	library.Report(failure.Value().(*api.Failure), stackOf(frame))
}

//export clvalidateClose
func clvalidateClose() { library.Exit() }

// at turns an address in C's memory into a pointer.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// process implements core.Process.
type process struct{}

func (process) Allocate(size int64) []byte {
	address := uintptr(C.allocate_zeroed(C.size_t(size)))
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[byte](address), size)
}

func (process) Free(memory []byte) {
	C.free_allocated(C.uintptr_t(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))))
}

func (process) Call(function uintptr, args ...uintptr) {
	var words [4]uintptr
	copy(words[:], args)
	C.call_host(C.uintptr_t(function), C.uintptr_t(words[0]), C.uintptr_t(words[1]), C.uintptr_t(words[2]), C.uintptr_t(words[3]))
}

func (process) InCall() bool { return C.is_in_host_call() != 0 }

func (process) Print(text []byte) {
	C.print_bytes(unsafe.Pointer(unsafe.SliceData(text)), C.size_t(len(text)))
}

func (process) Dispatch() uintptr { return uintptr(C.dispatch_table()) }
