package core

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
)

// bench is a platform with a context, and the process, device and reporter around it. It launches no kernels.
type bench struct {
	Device
	Reporter
	t        *testing.T
	p        *Platform
	context  *Context
	findings []string
	calls    chan []uintptr
	// allocations keeps all memory from the collector, as C's is.
	allocations sync.Map
}

type benchProcess struct{ *bench }

func (p benchProcess) Allocate(size int64) []byte {
	memory := make([]byte, size)
	p.allocations.Store(&memory[0], nil)
	return memory
}
func (benchProcess) Free([]byte)                       {}
func (benchProcess) Dispatch() uintptr                 { return 0 }
func (benchProcess) InCall() bool                      { return false }
func (benchProcess) Print([]byte)                      {}
func (p benchProcess) Call(_ uintptr, args ...uintptr) { p.calls <- args }

func (*bench) Allocate(owner *Memory, window []byte, initialized bool) (Storage, error) {
	return NewHostStorage(owner, window, initialized), nil
}

func (b *bench) Report(f channel.Finding) channel.Verdict {
	b.findings = append(b.findings, f.Rule+": "+f.Message)
	return channel.Verdict{}
}

// newBench leaves the platform locked, as it is within a call.
func newBench(t *testing.T) *bench {
	b := &bench{t: t, calls: make(chan []uintptr, 8)}
	b.p = New(Config{Process: benchProcess{b}, Device: b, Reporter: b, Sites: &callsite.Resolver{}, Leaks: true})
	b.p.Lock()
	t.Cleanup(b.p.Unlock)
	b.context = b.p.NewContext(b.site("context"), nil)
	return b
}

func (b *bench) site(call string) *callsite.Site { return b.p.Sites.Site(call, callsite.Stack{}) }

func (b *bench) queue(flags uint64) *Queue {
	return b.p.NewQueue(b.site("queue"), b.context, flags, nil)
}

// buffer has 16 bytes that nothing has written.
func (b *bench) buffer() *Memory {
	m, err := b.p.NewMemory(b.site("buffer"), b.context, Layout{Size: 16}, Host{})
	require.NoError(b.t, err)
	return m
}

func (b *bench) enqueue(q *Queue, call string, c *Command, after ...*Event) *Event {
	e, err := b.p.Enqueue(Request{Site: b.site(call), Queue: q, After: after, WantsEvent: true}, c)
	require.NoError(b.t, err)
	return e
}

func (b *bench) fill(q *Queue, m *Memory, r Region, value byte, after ...*Event) *Event {
	return b.enqueue(q, "fill", b.p.Fill(cl.CommandFillBuffer, m, r, []byte{value}), after...)
}

func (b *bench) read(q *Queue, m *Memory, r Region) []byte {
	to := Host{make([]byte, r.Volume()), Packed(0, r.Size)}
	require.NoError(b.t, b.p.Wait(b.enqueue(q, "read", b.p.Read(cl.CommandReadBuffer, m, r, to))))
	return to.Bytes
}

func TestAnObjectOutlivesItsLastReleaseWhileACommandHoldsIt(t *testing.T) {
	b := newBench(t)
	q, m := b.queue(0), b.buffer()
	e := b.fill(q, m, Linear(0, 16), 1)
	require.NoError(t, b.p.Release(b.site("release"), m))
	_, err := b.p.Lookup(m.Handle, m.Kind())
	assert.EqualError(t, err, "the memory object has been released")
	assert.NotNil(t, b.p.Live(m.Handle))

	require.NoError(t, b.p.Wait(e))
	assert.Nil(t, b.p.Live(m.Handle))
	assert.NotEqual(t, m.Handle, b.buffer().Handle)
	_, err = b.p.Lookup(m.Handle, m.Kind())
	assert.ErrorAs(t, err, new(*ReleasedError))
	assert.Equal(t, cl.InvalidMemObject, cl.StatusOf(err))
	_, err = b.p.Lookup(q.Handle, m.Kind())
	assert.EqualError(t, err, "this command queue is no memory object")
}

func TestOnlyWhatTheHostStillHoldsIsALeak(t *testing.T) {
	b := newBench(t)
	b.buffer()
	require.NoError(t, b.p.Release(b.site("release"), b.context))
	b.p.Close()
	assert.Equal(t, []string{"leak: the memory object from buffer is never released"}, b.findings)
}
