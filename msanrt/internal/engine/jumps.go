package engine

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// threadTests gives a block its own copy of the test that it jumps to, if that reads what the block
// assigns. A loop then takes one block a turn, and the value of && or || needs no variable.
func threadTests(blocks []*block) {
	isBareTest := make([]bool, len(blocks))
	for i, b := range blocks {
		isBareTest[i] = b.exit == branch && len(b.statements) == 0 && b.test.Depth <= 4
	}
	for _, b := range blocks {
		if !b.isPlainJump() || !isBareTest[b.next.index] || b.function.spins && b.next.index <= b.index {
			continue
		}
		to, readsAssigned := b.next, false
		to.test.Walk(func(e *ir.Expr) {
			readsAssigned = readsAssigned || e.Var != nil && slices.ContainsFunc(b.statements, func(s *ir.Stmt) bool { return slices.Contains(s.Dst, e.Var) })
		})
		if readsAssigned {
			b.exit, b.test, b.next, b.other = branch, to.test, to.next, to.other
		}
	}
}

func (b *block) isPlainJump() bool {
	return b.exit == jump && b.enters == nil && b.jumpsBack == nil && b.next.function == b.function
}

// emptyUnreachable keeps dead blocks from holding variables.
func emptyUnreachable(blocks []*block) {
	isReached := make([]bool, len(blocks))
	var pending []*block
	reach := func(b *block) {
		if b != nil && !isReached[b.index] {
			isReached[b.index], pending = true, append(pending, b)
		}
	}
	for _, b := range blocks {
		if b == b.function.entry || b.caller != nil {
			reach(b)
		}
	}
	for i := 0; i < len(pending); i++ {
		reach(pending[i].next)
		reach(pending[i].other)
		for _, c := range pending[i].cases {
			reach(c.target)
		}
	}
	for i, b := range blocks {
		if !isReached[i] {
			b.statements, b.exit, b.test, b.sync = nil, finish, nil, nil
		}
	}
}

// skipEmptyBlocks shortens forward jumps. One that goes back stays, since lanes come together there before the next turn.
func skipEmptyBlocks(blocks []*block) {
	past := func(b *block) *block {
		if b != nil && len(b.general.instructions) == 0 && b.isPlainJump() && b.next.index > b.index && b != b.function.entry {
			return b.next
		}
		return b
	}
	for _, b := range slices.Backward(blocks) {
		if b.exit == branch || b.exit == jump && b.next.index > b.index {
			b.next, b.other = past(b.next), past(b.other)
		}
	}
}
