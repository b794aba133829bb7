package msanrt

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/exec"
)

// instance is what a Program holds. The host platform opens it, to launch on memory of its own.
type instance struct {
	sanitized *unit.Sanitized
	statics   job.Statics
	symbols   map[string]*ast.Symbol

	mutex   sync.RWMutex
	kernels map[kernelKey]func() (*kernel, error)
}

type kernelKey struct {
	name string
	ir.Instrumentation
}

type kernel struct {
	lowered *unit.Lowered
	engine  *exec.Kernel
	aliasing
}

func newInstance(sanitized *unit.Sanitized) *instance {
	in := &instance{sanitized: sanitized, symbols: map[string]*ast.Symbol{}, kernels: map[kernelKey]func() (*kernel, error){}}
	for _, symbol := range sanitized.Checked.Program.Kernels() {
		in.symbols[symbol.Name] = symbol
	}
	return in
}

// kernel lowers one on first use. The error is a unit.Refusal if that cannot be done.
func (in *instance) kernel(name string, j *job.Job) (*kernel, error) {
	key := kernelKey{name, j.Instrumentation()}
	in.mutex.RLock()
	load := in.kernels[key]
	in.mutex.RUnlock()
	if load != nil {
		return load()
	}
	if in.symbols[name] == nil {
		return nil, in.noKernel(name)
	}
	in.mutex.Lock()
	if in.kernels[key] == nil {
		in.kernels[key] = sync.OnceValues(func() (*kernel, error) {
			lowered, refusal := in.sanitized.Kernel(in.symbols[name], key.Instrumentation)
			if refusal != nil {
				return nil, refusal
			}
			return &kernel{lowered, exec.NewKernel(lowered), aliasingOf(lowered.Program, lowered.Program.Kernels[0])}, nil
		})
	}
	in.mutex.Unlock()
	return in.kernel(name, j)
}

func (in *instance) noKernel(name string) error {
	var names []string
	for _, k := range in.sanitized.Checked.Program.Kernels() {
		names = append(names, k.Name)
	}
	if len(names) == 0 {
		return errors.New("the program has no kernel")
	}
	return fmt.Errorf("the program has no kernel %q; it has %s", name, strings.Join(names, ", "))
}

func (in *instance) acquire(j *job.Job, k *kernel) {
	j.Files, j.Statics = in.sanitized.Checked.Files, &in.statics
	j.Acquire(k.lowered.Program, k.engine.Accesses)
	k.askForFootprints(j)
}

// Execute runs a job on the embedded engine. The caller gives its budgets and severities, and a grid and arguments that fit the kernel.
// It returns the findings, and leaves in the outcome just their faults, in the same order.
func (in *instance) Execute(ctx context.Context, name string, j *job.Job) (*job.Outcome, []Finding, error) {
	k, err := in.kernel(name, j)
	if err != nil {
		return nil, nil, err
	}
	in.acquire(j, k)
	defer j.Release()
	outcome, err := k.engine.Run(ctx, j)
	if err != nil {
		return nil, nil, err
	}
	k.addFaults(j, outcome)
	return outcome, findingsOf(j, outcome), nil
}
