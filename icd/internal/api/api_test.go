package api

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

func TestACallGivesTheStatusOfTheSpecification(t *testing.T) {
	h := newHost(t)
	q, a, b, data := h.queue, h.buffer(256), h.buffer(256), h.words(make([]uintptr, 32)...)
	otherContext := h.newContext()
	foreign, unbuilt := h.must("clCreateBuffer", otherContext, 0, 16), h.program(otherContext, "")
	k := h.kernel("kernel void k(global int *a, read_only image2d_t image) {}")
	shared := h.must("clSVMAlloc", h.context, 0, 16)
	format := h.words(uintptr(picture.R) | uintptr(picture.Float)<<32)
	row := h.must("clCreateImage", h.context, 0, format, h.words(cl.MemObjectImage1DBuffer, 4, 0, 0, 0, 0, 0, 0, a))
	for name, c := range map[string]struct {
		want  cl.Status
		words []uintptr
	}{
		"clEnqueueReadBuffer of nothing":             {0, []uintptr{q, a, 1, 256, 0, data}},
		"clEnqueueWriteBuffer of nothing":            {0, []uintptr{q, a, 1, 0, 0, data}},
		"clEnqueueCopyBuffer of nothing":             {0, []uintptr{q, a, a, 0, 0, 0}},
		"clEnqueueFillBuffer of nothing":             {0, []uintptr{q, a, data, 4, 0, 0}},
		"clEnqueueSVMMemcpy of nothing":              {0, []uintptr{q, 1, shared, data, 0}},
		"clEnqueueMapBuffer of nothing":              {cl.InvalidValue, []uintptr{q, a, 1, cl.MapRead, 0, 0}},
		"clEnqueueReadBuffer past the end":           {cl.InvalidValue, []uintptr{q, a, 1, 257, 0, data}},
		"clEnqueueReadBuffer that wraps":             {cl.InvalidValue, []uintptr{q, a, 1, 8, ^uintptr(3), data}},
		"clEnqueueReadBuffer of another context":     {cl.InvalidContext, []uintptr{q, foreign, 1, 0, 4, data}},
		"clEnqueueReadBuffer of a queue":             {cl.InvalidMemObject, []uintptr{q, q, 1, 0, 4, data}},
		"clEnqueueReadBuffer after a buffer":         {cl.InvalidEventWaitList, []uintptr{q, a, 1, 0, 4, data, 1, h.words(b)}},
		"clEnqueueCopyBuffer onto itself":            {cl.MemCopyOverlap, []uintptr{q, a, a, 0, 4, 8}},
		"clEnqueueFillBuffer with 3 bytes":           {cl.InvalidValue, []uintptr{q, a, data, 3, 0, 6}},
		"clEnqueueCopyImageToBuffer that it is of":   {cl.InvalidMemObject, []uintptr{q, row, a, h.words(0, 0, 0), h.words(1, 1, 1), 128}},
		"clCreateBuffer of nothing":                  {cl.InvalidBufferSize, []uintptr{h.context, 0, 0}},
		"clCreateBuffer larger than its SVM":         {cl.InvalidBufferSize, []uintptr{h.context, cl.MemUseHostPtr, 17, shared}},
		"clCreateSubBuffer at an odd place":          {cl.MisalignedSubBufferOffset, []uintptr{a, 0, cl.BufferCreateTypeRegion, h.words(4, 4)}},
		"clSetKernelArg of another context":          {cl.InvalidContext, []uintptr{k, 0, 8, h.words(foreign)}},
		"clSetKernelArg of another shape":            {cl.InvalidMemObject, []uintptr{k, 1, 8, h.words(row)}},
		"clSetKernelArg past the last":               {cl.InvalidArgIndex, []uintptr{k, 2, 8, h.words(a)}},
		"clEnqueueNDRangeKernel without arguments":   {cl.InvalidKernelArgs, []uintptr{q, k, 1, 0, h.words(4)}},
		"clEnqueueNDRangeKernel in uneven groups":    {cl.InvalidWorkGroupSize, []uintptr{q, k, 1, 0, h.words(4), h.words(3)}},
		"clLinkProgram of another context":           {cl.InvalidContext, []uintptr{h.context, 0, 0, 0, 1, h.words(unbuilt)}},
		"clGetProgramInfo before a build":            {cl.InvalidProgramExecutable, []uintptr{unbuilt, cl.ProgramScopeGlobalCtorsPresent, 4, data}},
		"clGetPipeInfo":                              {cl.InvalidMemObject, []uintptr{a}},
		"clCreatePipe":                               {cl.InvalidOperation, []uintptr{h.context}},
		"clGetKernelSuggestedLocalWorkSizeKHR for 0": {cl.InvalidGlobalWorkSize, []uintptr{q, k, 1, 0, h.words(0), data}},
	} {
		h.findings = nil
		_, status := h.call(strings.Fields(name)[0], c.words...)
		h.must("clFinish", q)
		assert.Equal(t, c.want, status, name)
		assert.Equal(t, c.want != 0, len(h.findings) == 1, "%s: %v", name, h.findings)
	}
}

func TestTheSuggestedLocalSizeIsThatOfALaunch(t *testing.T) {
	h := newHost(t)
	k := h.kernel(`kernel void k(void) { if (!get_global_id(0) && !get_global_id(1)) printf("%d %d", (int)get_local_size(0), (int)get_local_size(1)); }`)
	global, suggested := h.words(14, 12), h.words(0, 0, 77)
	h.must("clGetKernelSuggestedLocalWorkSizeKHR", h.queue, k, 2, 0, global, suggested)
	h.must("clEnqueueNDRangeKernel", h.queue, k, 2, 0, global)
	h.must("clFinish", h.queue)
	assert.Equal(t, []uint64{14, 4, 77}, pointer[uint64](suggested).slice(3))
	assert.Equal(t, "14 4", string(h.output))
}

// Each word is drawn to suit its parameter's type, so that many calls get past their first checks.
func TestNoArgumentsCauseAnInternalError(t *testing.T) {
	succeeded := 0
	for _, entry := range entries {
		h, random := newHost(t), rand.New(rand.NewPCG(1, 2))
		objects, hasSucceeded := h.oneOfEachKind(), false
		for range 500 {
			var words []uintptr
			for param := range entry.method.Type().Ins() {
				words = h.appendRandom(words, param, objects, random)
			}
			_, status := h.call(entry.Name, words...)
			hasSucceeded = hasSucceeded || status == 0
		}
		h.library.Exit()
		assert.NotContains(t, strings.Join(h.findings, "\n"), "internal error", entry.Name)
		if hasSucceeded {
			succeeded++
		}
	}
	assert.Greater(t, succeeded, 50)
}

func (h *host) oneOfEachKind() []uintptr {
	k, a, marker := h.kernel("kernel void k(global int *a) { *a = 1; }"), h.buffer(16), h.words(0)
	h.must("clSetKernelArg", k, 0, 8, h.words(a))
	h.must("clEnqueueMarker", h.queue, marker)
	return []uintptr{
		h.context, h.queue, k, a, pointer[uintptr](marker).get(), h.program(h.context, "kernel void k(void) {}"),
		h.must("clCreateImage2D", h.context, 0, h.words(uintptr(picture.RGBA)|uintptr(picture.Float)<<32), 4, 4),
		h.must("clCreateSampler", h.context, 0, cl.AddressClamp, cl.FilterNearest),
	}
}

func (h *host) appendRandom(words []uintptr, t reflect.Type, objects []uintptr, random *rand.Rand) []uintptr {
	pick := func(choices ...uintptr) uintptr { return choices[random.IntN(len(choices))] }
	switch {
	case t == reflect.TypeFor[*call]():
		return words
	case t == reflect.TypeFor[core.Handle]():
		return append(words, h.device)
	case t.Kind() == reflect.Struct:
		if t == reflect.TypeFor[ordering]() && random.IntN(4) != 0 {
			return append(words, 0, 0, 0)
		}
		for field := range t.Fields() {
			words = h.appendRandom(words, field.Type, objects, random)
		}
		return words
	case t.Kind() == reflect.Pointer:
		suitable := slices.DeleteFunc(slices.Clone(objects), func(o uintptr) bool { return reflect.TypeOf(h.library.Live(core.Handle(o))) != t })
		return append(words, pick(append(suitable, pick(objects...))...))
	case t.Kind() == reflect.Uintptr:
		const room = 64
		filled := slices.Repeat([]uintptr{pick(0, 0, 1, 1, 1<<44, pick(objects...), h.device, h.text("k"))}, room)
		address := h.words(append(filled, 0)...)
		return append(words, pick(0, 8, address, address, address))
	}
	return append(words, pick(0, 0, 0, 1, 1, 2, 8, 1<<44, 1<<63))
}
