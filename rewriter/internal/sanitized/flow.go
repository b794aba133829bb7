package sanitized

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// halted stands for the test that halting has begun, and landmark for the runtime's macro of that name.
var (
	halted   = ir.Var{Type: ir.Int}
	landmark = ir.Stmt{Kind: ir.Fence}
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
			if s.Kind == ir.Loop {
				s.Body = slices.Insert(s.Body, afterExitTest(s), ir.When(halted.Value(), &ir.Stmt{Kind: ir.Break}))
			}
		})
	}
}

// afterExitTest returns the first place in a loop's body that leaves its condition in the printed head.
func afterExitTest(loop *ir.Stmt) int {
	if len(loop.Body) > 0 && loop.Body[0].ExitTest() != nil {
		return 1
	}
	return 0
}

// addLandmarks keeps checks out of two shapes in which PoCL has one work-item decide a branch for its
// whole group: a branch that directly follows a barrier, and one whose sides end where a path that
// has passed a barrier meets one that has not. PoCL adds barriers of its own, to loops and
// at the start of a branch that has one, so any loop counts, those that fill an object too.
func addLandmarks(program *ir.Program) {
	functions := map[*ir.Func]bool{}
	var mark func(list []*ir.Stmt) (result []*ir.Stmt, waits bool)
	mark = func(list []*ir.Stmt) (result []*ir.Stmt, waits bool) {
		for _, s := range list {
			var inBody, inElse bool
			s.Body, inBody = mark(s.Body)
			s.Else, inElse = mark(s.Else)
			joins := inBody || inElse || s.Kind == ir.Loop || s.Kind == ir.Label || functions[s.Callee]
			waits = waits || joins || s.Kind == ir.Sync || s.Object != nil && s.Kind != ir.Retire
			switch {
			case leaves(s):
				result = closed(result)
			case s.Kind == ir.Loop:
				s.Body = slices.Insert(s.Body, afterExitTest(s), &landmark)
			case joins && s.Kind == ir.If:
				s.Body, s.Else = opened(closed(s.Body)), opened(closed(s.Else))
			case joins:
				s.Body = closed(s.Body)
			}
			result = append(result, s)
			mayLeave := slices.ContainsFunc(s.Body, leaves) && (len(result) > 1 || s.ExitTest() == nil)
			if joins || mayLeave || s.Kind == ir.Sync || s.Kind == ir.Case {
				result = append(result, &landmark)
			}
		}
		return result, waits
	}
	for _, f := range program.Funcs {
		last := len(f.Body) - 1 // the Return, which needs nothing before it
		body, waits := mark(f.Body[:last])
		f.Body, functions[f] = append(body, f.Body[last]), waits
	}
}

// leaves reports whether what comes before s goes straight to a place that other paths reach.
func leaves(s *ir.Stmt) bool { return s.Kind >= ir.Case && s.Kind <= ir.Return }

func opened(list []*ir.Stmt) []*ir.Stmt {
	if len(list) == 0 {
		return list
	}
	return slices.Insert(list, 0, &landmark)
}

func closed(list []*ir.Stmt) []*ir.Stmt {
	if len(list) == 0 || list[len(list)-1] == &landmark || leaves(list[len(list)-1]) {
		return list
	}
	return append(list, &landmark)
}
