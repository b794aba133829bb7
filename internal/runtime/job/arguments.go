package job

import (
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// Arg is one argument.
type Arg struct {
	// View is a buffer, or the pixels of an image. The pointer that the kernel gets lies Start bytes into it.
	View  memory.View
	Start int64
	// Data is a value. Size is the bytes behind a local pointer.
	// For a View, Acquire sets these two, and Shadow and Poison if it has any.
	Data, Shadow, Poison []byte
	Size                 int64

	Null, ReadOnly, WriteOnly, WantsFootprint bool
	Image                                     *picture.Image
	Sampler                                   picture.Sampler

	isAcquired bool
}

// Acquire takes the bytes and the state of each view for a launch of the program's kernel, until Release.
// A parameter that the kernel never accesses needs no state.
func (j *Job) Acquire(program *ir.Program, isAccessed func(param int) bool) {
	for i, param := range program.Kernels[0].Params {
		arg := &j.Args[i]
		if arg.View.Allocation == nil {
			continue
		}
		var element *types.Type
		if param.Object != nil && arg.Start == 0 {
			element = param.Object.Type
		}
		arg.View = arg.View.Current()
		arg.Data, arg.Size = arg.View.Bytes(), arg.View.Size
		if isAccessed(i) {
			arg.Shadow, arg.Poison = arg.View.Acquire(element, program.Poisons)
			arg.isAcquired = true
		}
	}
}

// Release follows Acquire.
func (j *Job) Release() {
	for i := range j.Args {
		if arg := &j.Args[i]; arg.isAcquired {
			arg.View.EndLaunch()
		}
	}
}

// ViewOf returns the memory of an object that outlives the launch, and a null view for any other.
func (j *Job) ViewOf(o *ir.Object) memory.View {
	if o.Storage == ir.Static {
		return j.Statics.Of(o).Whole()
	}
	if i := j.Kernel.IndexOf(o); i >= 0 {
		return j.Args[i].View
	}
	return memory.View{}
}
