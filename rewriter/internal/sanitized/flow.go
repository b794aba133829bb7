package sanitized

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// halted stands for the test that halting has begun, and rejoin for the runtime's macro of that name.
var (
	halted = ir.Var{Type: ir.Int}
	rejoin = ir.Stmt{Kind: ir.Fence}
)

func hasMeetings(program *ir.Program) (found bool) {
	for _, f := range program.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) { found = found || s.Kind == ir.Sync })
	}
	return found
}

// stopLoops has halting end every loop. With barriers that would part a group.
func stopLoops(program *ir.Program) {
	for _, f := range program.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind != ir.Loop {
				return
			}
			at := 0
			if len(s.Body) > 0 && s.Body[0].ExitTest() != nil {
				at = 1
			}
			s.Body = slices.Insert(s.Body, at, ir.When(halted.Value(), &ir.Stmt{Kind: ir.Break}))
		})
	}
}

// separateJoins keeps the two sides of a check from ending where a path that has passed a barrier meets one
// that has not. PoCL would copy what follows for each side, and have the first work-item choose for its
// whole group. It puts barriers of its own in loops, so any loop counts as one.
func separateJoins(program *ir.Program) {
	functions := map[*ir.Func]bool{}
	var separate func(list []*ir.Stmt) (result []*ir.Stmt, waits bool)
	separate = func(list []*ir.Stmt) (result []*ir.Stmt, waits bool) {
		for _, s := range list {
			var inBody, inElse bool
			s.Body, inBody = separate(s.Body)
			s.Else, inElse = separate(s.Else)
			joins := inBody || inElse || s.Kind == ir.Loop || s.Kind == ir.Label || functions[s.Callee]
			waits = waits || joins || s.Kind == ir.Sync || s.Kind == ir.Declare && s.Object != nil || s.Kind == ir.Clear
			if len(result) > 0 && leaves(s) {
				result = closed(result)
			}
			if s.Kind == ir.If && joins {
				s.Body, s.Else = closed(s.Body), closed(s.Else)
			} else if s.Kind == ir.Switch && joins {
				s.Body = closed(s.Body)
			}
			if result = append(result, s); joins {
				result = append(result, &rejoin)
			}
		}
		return result, waits
	}
	for _, f := range program.Funcs {
		last := len(f.Body) - 1 // the Return, which needs nothing before it
		body, waits := separate(f.Body[:last])
		f.Body, functions[f] = append(body, f.Body[last]), waits
	}
}

// leaves reports whether what comes before s goes straight to a place that other paths reach.
func leaves(s *ir.Stmt) bool {
	return s.Kind >= ir.Case && s.Kind <= ir.Return
}

// closed ends a list with a rejoin, unless it has no need of one.
func closed(list []*ir.Stmt) []*ir.Stmt {
	if len(list) == 0 {
		return list
	}
	if last := list[len(list)-1]; last == &rejoin || last.Kind == ir.Sync || leaves(last) {
		return list
	}
	return append(list, &rejoin)
}
