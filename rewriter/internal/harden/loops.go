package harden

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// preventEndlessLoops makes every loop end, though only after 2^64 turns. A compiler may assume that a loop
// with no side effect ends, and conclude from its exit test that a later check is dead. Now that is true.
func preventEndlessLoops(program *ir.Program, finite map[*ir.Stmt]bool) {
	for _, f := range program.Funcs {
		labels, backward := map[string]bool{}, map[*ir.Stmt]bool{}
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Label {
				labels[s.Name] = true
			} else if s.Kind == ir.Goto && labels[s.Name] {
				backward[s] = true
			}
		})
		turns := &ir.Var{Name: "turns", Type: ir.ULong}
		count := func() *ir.Stmt { return ir.Set(turns, ir.Binary(ir.Add, turns.Value(), ir.Size(1))) }
		isCounted := false
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
			switch {
			case backward[s]:
				isCounted = true
				return []*ir.Stmt{count(), ir.When(ir.NonZero(turns.Value()), s)}
			case s.Kind == ir.Loop && !finite[s] && !slices.ContainsFunc(s.Body, isSideEffect):
				isCounted = true
				s.Else = append(s.Else, count(), ir.When(ir.IsZero(turns.Value()), &ir.Stmt{Kind: ir.Break}))
			}
			return []*ir.Stmt{s}
		})
		if isCounted {
			f.Body = slices.Insert(f.Body, 0, ir.Set(turns, ir.Size(0)))
		}
	}
}

// isSideEffect recognizes a barrier. Another way out of its loop would only trouble drivers.
func isSideEffect(s *ir.Stmt) bool { return s.Kind == ir.Sync }
