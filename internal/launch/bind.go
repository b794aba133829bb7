package launch

import (
	"cmp"
	"io/fs"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/msanrt"
)

// binder makes a plan, launch by launch.
type binder struct {
	files  fs.FS
	memory *budget
	plan   *Plan
	kernel *ast.Symbol
	// earlier holds the latest argument of each parameter name in the launches before this one.
	earlier map[string]*argument
	// launched has the memory of those launches.
	launched map[*Named]bool
	// spent counts the bytes that only the launches before this one needed.
	spent int64
	// subBuffers has those of this launch.
	subBuffers []subBuffer
}

// maxSpentMemory is how much a plan may hold that a later launch no longer needs.
const maxSpentMemory = 1 << 20

// Bind makes the plan of a sequence of launches, none of them empty. It reads the files that the
// options name. No launch may need more than maxMemory bytes, with what it keeps of the earlier ones.
func Bind(launches [][]Option, program *ast.Program, files fs.FS, maxMemory int64) (*Plan, error) {
	plan := &Plan{}
	newBinder := func() *binder {
		plan.Saves = nil
		return &binder{files: files, memory: newBudget(maxMemory), plan: plan, earlier: map[string]*argument{}, launched: map[*Named]bool{}}
	}
	b := newBinder()
	for _, options := range launches {
		step, err := b.bindLaunch(options, program)
		if err != nil {
			return nil, err
		}
		plan.Steps = append(plan.Steps, step)
	}
	if b.spent > maxSpentMemory {
		// That has found the faults. The run makes each launch's memory again, when its turn comes.
		plan.Steps, plan.Memory = nil, nil
		plan.deferred = func(yield func(*Step, error) bool) {
			b := newBinder()
			for _, options := range launches {
				if !yield(b.bindLaunch(options, program)) {
					return
				}
			}
		}
	}
	return plan, nil
}

func (b *binder) bindLaunch(options []Option, program *ast.Program) (_ *Step, err error) {
	name := last(options, "kernel")
	b.kernel, err = findKernel(program, name.Value)
	if err != nil {
		return nil, name.fault(err)
	}
	step := &Step{Launch: msanrt.Launch{Kernel: b.kernel.Name}}
	if err := step.setSizes(options); err != nil {
		return nil, err
	}
	if err := b.bindOtherMemory(step, options, program); err != nil {
		return nil, err
	}
	if err := b.bindArguments(step, options); err != nil {
		return nil, err
	}
	err = cmp.Or(b.bindOutputs(step, options), b.bindAddresses(step, options))
	b.sliceSubBuffers()
	clear(b.launched)
	for _, memory := range b.plan.Memory {
		b.launched[memory] = true
	}
	return step, err
}

func (s *Step) setSizes(options []Option) (err error) {
	global := last(options, "global")
	if global.Name == "" {
		return global.faultf("the launch of '%s' needs a size, such as --global 1024 or --global 640x480", s.Kernel)
	}
	for i, sizes := range []*[]uint64{&s.Global, &s.Local, &s.Offset} {
		option := last(options, []string{"global", "local", "offset"}[i])
		if option.Name == "" {
			continue
		}
		if *sizes, err = parseSize(option); err != nil {
			return err
		}
		if len(*sizes) != len(s.Global) {
			return option.faultf("--%s needs as many numbers as --global, which has %d", option.Name, len(s.Global))
		}
	}
	if err := checkWorkItems(s.Global); err != nil {
		return global.fault(err)
	}
	return nil
}

func parseSize(option Option) ([]uint64, error) {
	sizes, err := parseExtents(strings.ReplaceAll(option.Value, ",", "x"), "x")
	if err != nil {
		return nil, option.faultf("%s is no value for --%s: %w", quote(option.Value), option.Name, err)
	}
	return sizes, nil
}
