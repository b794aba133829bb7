package api

import (
	"encoding/binary"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/icd/internal/embedded"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
)

// host calls a library on the embedded device as C would, with words. It is that library's process and reporter too.
type host struct {
	t        *testing.T
	library  *Library
	findings []string
	output   []byte
	// memory keeps all that has an address from the collector.
	memory sync.Map

	device, context, queue uintptr
}

func (h *host) Allocate(size int64) []byte {
	memory := make([]byte, max(size, 64))[:size]
	h.memory.Store(&memory[:1][0], nil)
	return memory
}
func (*host) Free([]byte)              {}
func (*host) Call(uintptr, ...uintptr) {}
func (*host) InCall() bool             { return false }
func (h *host) Print(text []byte)      { h.output = append(h.output, text...) }
func (*host) Dispatch() uintptr        { return 0 }
func (*host) Running(string)           {}
func (*host) Ran(bool)                 {}
func (*host) Halt()                    {}

func (h *host) Report(f channel.Finding) channel.Verdict {
	h.findings = append(h.findings, f.Rule+": "+f.Message)
	return channel.Verdict{}
}

func newHost(t *testing.T) *host {
	h, device := &host{t: t}, embedded.New(channel.Settings{}, 0)
	h.library = &Library{
		Platform: core.New(core.Config{Process: h, Device: device, Reporter: h, Sites: &callsite.Resolver{}}),
		Info:     device.Describe(), Compiler: device.Compiler(), Extension: func(string) uintptr { return 0 },
	}
	h.device = uintptr(h.library.DeviceHandle)
	h.context = h.newContext()
	h.queue = h.must("clCreateCommandQueue", h.context, h.device)
	return h
}

// words returns the address of a copy of some words.
func (h *host) words(values ...uintptr) uintptr {
	memory := h.Allocate(int64(8 * len(values)))
	for i, value := range values {
		binary.NativeEndian.PutUint64(memory[8*i:], uint64(value))
	}
	return core.AddressOf(memory)
}

func (h *host) text(text string) uintptr {
	memory := h.Allocate(int64(len(text) + 1))
	copy(memory, text)
	return core.AddressOf(memory)
}

var entries = Table()

// call gives 0 for the words that are left out, and its own errcode_ret.
func (h *host) call(name string, words ...uintptr) (result uintptr, status cl.Status) {
	entry := entries[slices.IndexFunc(entries, func(e *Entry) bool { return e.Name == name })]
	all, code := make([]uintptr, MaxWords), h.words(0)
	if copy(all, words); entry.HasErrorCode {
		all[entry.Words-1] = code
	}
	result, failure := h.library.Enter(entry, all, callsite.Stack{})
	if failure != nil {
		h.library.Report(failure, callsite.Stack{})
	}
	if !entry.ReturnsPointer {
		return 0, cl.Status(result)
	}
	return result, pointer[cl.Status](code).get()
}

func (h *host) must(name string, words ...uintptr) uintptr {
	h.t.Helper()
	result, status := h.call(name, words...)
	require.Zero(h.t, status, "%s: %v", name, h.findings)
	return result
}

func (h *host) newContext() uintptr { return h.must("clCreateContext", 0, 1, h.words(h.device)) }

func (h *host) buffer(size uintptr) uintptr { return h.must("clCreateBuffer", h.context, 0, size) }

func (h *host) program(context uintptr, source string) uintptr {
	return h.must("clCreateProgramWithSource", context, 1, h.words(h.text(source)))
}

// kernel builds a program whose kernel is named k.
func (h *host) kernel(source string) uintptr {
	program := h.program(h.context, source)
	h.must("clBuildProgram", program)
	return h.must("clCreateKernel", program, h.text("k"))
}
