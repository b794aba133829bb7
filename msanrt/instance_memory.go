package msanrt

import (
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
)

// These let a captured launch be saved and replayed with its variables and its stored pointers.

// Statics returns the program's variables.
func (in *instance) Statics() *job.Statics { return &in.statics }

// ViewOf returns the memory that a launch would have for a buffer.
func (*instance) ViewOf(b *Buffer) memory.View { return b.slice.View(b.Data, b.Uninitialized) }

// PointInto has kernels get a pointer that lies some bytes into a buffer.
func (*instance) PointInto(b *Buffer, offset int64) { b.start = offset }

// FollowsPointers reports whether a kernel makes pointers from integers or from memory.
func (in *instance) FollowsPointers(name string, j *job.Job) bool {
	k, err := in.kernel(name, j)
	return err == nil && k.engine.FollowsPointers()
}
