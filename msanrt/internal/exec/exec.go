// Package exec runs a sanitized kernel with no driver.
//
// A batch is as many whole work-groups as fit in 256 lanes, one work-item to a lane.
// The program is flattened to basic blocks of scalar instructions, and each
// instruction is dispatched once for a batch: a tight loop then covers the lanes.
// A register whose lanes all hold the same value says so, and is computed once.
//
// Lanes that part at a branch wait at their blocks, and the earliest block always runs
// next. Callees come before their callers, and a loop before what follows it, so this one
// rule brings lanes together again. Each function has a register for its return address.
//
// An access is checked and made for all lanes at once, and lane by lane if any may fail.
// A batch of one lane has nothing to share, and runs on package scalar.
//
// A Kernel keeps its code from one launch to the next, and code keeps its idle workers.
//
// Batches are spread over the cores, but their shape never depends on how many
// there are, so neither do the findings. Kernel memory is Go slices: a check that
// a pass wrongly removed is an error of the run, and cannot corrupt the host.
package exec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/compile"
)

// The limits of the engine.
const (
	MaxGroupSize = 4096
	maxWorkItems = 1 << 32
	maxObject    = 1<<32 - 64
	maxOutput    = 64 << 20
	batchLanes   = 256
)

const (
	// keptCodes bounds what a kernel caches.
	keptCodes = 12
	// stepsPerInstruction is how long a launch must run, for each instruction, before specializing pays.
	stepsPerInstruction = 40_000
)

// Kernel is one kernel of a program, compiled as launches need it. It is safe for concurrent use.
type Kernel struct {
	lowered *unit.Lowered
	// isRead says, for each parameter, whether its state can matter, and isAccessed whether it can matter or change.
	isRead, isAccessed []bool
	images             map[*ir.Var]ir.ImageUse

	mutex sync.Mutex
	// codes has the last used first.
	codes []*compiled
	// lastSteps is what the last launch took for each work-item.
	lastSteps float64
}

// compiled is code with the workers that are bound to it.
type compiled struct {
	*compile.Code
	// unset has a bit for each parameter that may be uninitialized. The last stands for all later ones too.
	unset         uint64
	isSpecialized bool
	size          uint64
	idle          sync.Pool
	// survey is nil unless it looks for races.
	survey *survey
	images map[*ir.Var]ir.ImageUse
}

// NewKernel takes a program with one kernel.
func NewKernel(lowered *unit.Lowered) *Kernel {
	kernel := lowered.Program.Kernels[0]
	k := &Kernel{lowered: lowered, isRead: make([]bool, len(kernel.Params)), images: ir.ImageUses(lowered.Program)}
	isRead, isAccessed := map[*ir.Object]bool{}, map[*ir.Object]bool{}
	for _, f := range lowered.Program.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Load || s.Kind == ir.Atomic {
				isRead[s.Access.Object] = true
			}
			if s.Access != nil {
				isAccessed[s.Access.Object] = true
			}
		})
	}
	for i, param := range kernel.Params {
		k.isRead[i] = k.images[param.Var].IsRead || param.Object != nil && (isRead[param.Object] || isRead[nil])
		o := param.Object
		k.isAccessed = append(k.isAccessed, k.images[param.Var] != ir.ImageUse{} || o != nil && (isAccessed[o] || o.Dynamic))
	}
	return k
}

// Accesses reports whether the kernel can read or change the state of an argument.
func (k *Kernel) Accesses(param int) bool { return k.isAccessed[param] }

// FollowsPointers reports whether the kernel may make pointers from integers or from memory.
func (k *Kernel) FollowsPointers() (follows bool) {
	for _, f := range k.lowered.Program.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) { s.WalkExprs(func(e *ir.Expr) { follows = follows || e.Op == ir.ObjectOf }) })
	}
	return follows
}

// Run launches a job that has acquired its arguments, and gives it its program. It changes the buffers in place.
func (k *Kernel) Run(ctx context.Context, j *job.Job) (outcome *job.Outcome, err error) {
	r := &run{Job: j, ctx: ctx, groupSize: int(job.Volume(j.Local)), extents: j.Groups()}
	if err := r.checkSize(); err != nil {
		return nil, err
	}
	defer func() {
		if failure := recover(); failure != nil {
			outcome, err = nil, defect(failure)
		}
	}()
	r.code = k.codeFor(j)
	r.subGroupSize = min(cmp.Or(r.code.SubGroupSize, r.groupSize), r.groupSize)
	if err := r.plan(); err != nil {
		return nil, err
	}
	outcome, err = r.execute()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.lastSteps = float64(r.steps) / float64(job.Volume(j.Global))
	return outcome, err
}

func defect(failure any) error {
	return fmt.Errorf("the embedded engine failed, which is a defect of clvalidate: %v", failure)
}

func unsetBit(parameter int) uint64 { return 1 << min(parameter, 63) }

// codeFor compiles as seldom as it can. The first code of a shape is specialized, since many kernels
// are launched once. When the inputs change, general code serves, unless the launches are long.
func (k *Kernel) codeFor(j *job.Job) *compiled {
	var unset uint64
	for i := range j.Args {
		if j.Args[i].Shadow != nil && k.isRead[i] {
			unset |= unsetBit(i)
		}
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if len(k.codes) == 0 {
		j.Program = k.instrument(unset)
	} else {
		j.Program = k.codes[0].Program
	}
	j.Kernel = j.Program.Kernels[0]
	shape, specializes := compile.ShapeOf(j), true
	var code *compiled
	for _, c := range k.codes {
		if c.unset != unset || c.Shape != shape {
			continue
		}
		specializes = k.lastSteps*float64(job.Volume(j.Global)) > float64(stepsPerInstruction*c.size)
		if c.isSpecialized && c.Serves(j) {
			code = c
			break
		}
		if !c.isSpecialized && !specializes {
			code = c
		}
	}
	if code == nil {
		code = k.compile(j, unset, shape, specializes)
	}
	if len(k.codes) == 0 || k.codes[0] != code {
		others := slices.DeleteFunc(k.codes, func(c *compiled) bool { return c == code })
		k.codes = slices.Insert(others[:min(len(others), keptCodes-1)], 0, code)
	}
	j.Program, j.Kernel = code.Program, code.Program.Kernels[0]
	return code
}

func (k *Kernel) instrument(unset uint64) *ir.Sanitized {
	kernel := k.lowered.Program.Kernels[0]
	return k.lowered.Instrument(func(param *ast.Symbol) bool { return unset&unsetBit(slices.Index(kernel.Symbol.Params, param)) != 0 })
}

func (k *Kernel) compile(j *job.Job, unset uint64, shape compile.Shape, specializes bool) *compiled {
	program := j.Program
	if i := slices.IndexFunc(k.codes, func(c *compiled) bool { return c.unset == unset }); i >= 0 {
		program = k.codes[i].Program
	} else if len(k.codes) > 0 {
		program = k.instrument(unset)
	}
	if !specializes {
		j = nil
	}
	code := compile.Kernel(program, shape, j)
	result := &compiled{Code: code, unset: unset, isSpecialized: specializes, size: code.Size(), images: k.images}
	if shape.Races != compile.Nowhere {
		result.survey = surveyOf(code)
	}
	return result
}
