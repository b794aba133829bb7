package safety

import (
	"github.com/clvalidate/clvalidate/internal/ast"
	"github.com/clvalidate/clvalidate/internal/source"
	"github.com/clvalidate/clvalidate/internal/types"
)

func checkLocalMemory(program *ast.Program, calledKernels map[*ast.Symbol]bool, budget int64, log *source.Log) {
	for _, kernel := range program.Kernels() {
		functions := []*ast.Symbol{kernel}
		if len(calledKernels) > 0 { // only kernels declare local variables
			functions = ast.Reachable(kernel)
		}
		var total int64
		var largest *ast.Symbol
		for _, f := range functions {
			for _, v := range f.Variables {
				if v.Type.Space != types.Local {
					continue
				}
				if total += v.Type.Size(); largest == nil || v.Type.Size() > largest.Type.Size() {
					largest = v
				}
			}
		}
		if total > budget {
			log.Warnf(kernel.Pos, "local-memory", "'%s' declares %d bytes of local memory, and the budget is %d", kernel.Name, total, budget).
				Notef(largest.Pos, "'%s' takes %d of them", largest.Name, largest.Type.Size())
		}
	}
}
