package analysis

import (
	"math/big"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// assignments follows, through a function, the set of variables that may still be as Declare left them.
// One pass is enough: a variable declared in a loop is declared again before the next turn can read it.
type assignments struct {
	numbers map[*ir.Var]int
	unset   *big.Int
	seen    big.Int // those that a read may find unset
	// The sets that jumps carry to where they lead.
	broken, continued, switched *big.Int
	labels                      map[string]*big.Int
	passed                      map[string]bool
	results                     []*ir.Var
}

func dropDeadDeclarations(f *ir.Func) {
	a := &assignments{
		numbers: map[*ir.Var]int{}, unset: new(big.Int), labels: map[string]*big.Int{}, passed: map[string]bool{}, results: f.Results,
	}
	a.list(f.Body)
	f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
		if s.Kind == ir.Declare && s.Object == nil && a.seen.Bit(a.numbers[s.Dst[0]]) == 0 {
			return nil
		}
		return []*ir.Stmt{s}
	})
}

func (a *assignments) read(v *ir.Var) {
	if n, declared := a.numbers[v]; declared && a.unset.Bit(n) != 0 {
		a.seen.SetBit(&a.seen, n, 1)
	}
}

// jump carries the set to a target. Nothing reaches the next statement.
func (a *assignments) jump(target *big.Int) {
	target.Or(target, a.unset)
	a.unset = new(big.Int)
}

func (a *assignments) label(name string) *big.Int {
	if a.labels[name] == nil {
		a.labels[name] = new(big.Int)
	}
	return a.labels[name]
}

func (a *assignments) list(statements []*ir.Stmt) {
	for _, s := range statements {
		s.WalkExprs(func(e *ir.Expr) { a.read(e.Var) })
		for _, v := range s.Dst {
			n, declared := a.numbers[v]
			if s.Kind == ir.Declare {
				if !declared {
					n = len(a.numbers)
					a.numbers[v] = n
				}
				a.unset.SetBit(a.unset, n, 1)
			} else if declared {
				a.unset.SetBit(a.unset, n, 0)
			}
		}
		a.control(s)
	}
}

func (a *assignments) control(s *ir.Stmt) {
	broken, continued, switched := a.broken, a.continued, a.switched
	switch s.Kind {
	case ir.If:
		other := new(big.Int).Set(a.unset)
		a.list(s.Body)
		a.unset, other = other, a.unset
		a.list(s.Else)
		a.unset.Or(a.unset, other)
	case ir.Loop:
		a.broken, a.continued = new(big.Int), new(big.Int)
		atHead := new(big.Int).Set(a.unset)
		a.list(s.Body)
		a.unset.Or(a.unset, a.continued)
		a.list(s.Else)
		if isEnteredSideways(s) {
			a.seen.Or(&a.seen, atHead.AndNot(a.unset, atHead))
		}
		a.unset = a.broken
	case ir.Switch:
		a.broken, a.switched = new(big.Int), new(big.Int)
		a.jump(a.switched)
		a.list(s.Body)
		if !hasDefault(s.Body) {
			a.unset.Or(a.unset, a.switched)
		}
		a.unset.Or(a.unset, a.broken)
	case ir.Case:
		a.unset.Or(a.unset, a.switched)
	case ir.Break:
		a.jump(a.broken)
	case ir.Continue:
		a.jump(a.continued)
	case ir.Label:
		a.passed[s.Name] = true
		a.label(s.Name).Set(a.unset.Or(a.unset, a.label(s.Name)))
	case ir.Goto:
		if a.passed[s.Name] { // what the label did not expect is taken as seen
			a.seen.Or(&a.seen, new(big.Int).AndNot(a.unset, a.label(s.Name)))
		}
		a.jump(a.label(s.Name))
	case ir.Return:
		for _, result := range a.results {
			a.read(result)
		}
		a.unset = new(big.Int)
	}
	a.broken, a.continued, a.switched = broken, continued, switched
}

func hasDefault(body []*ir.Stmt) bool {
	for _, s := range body {
		if s.Kind == ir.Case && len(s.Args) == 0 {
			return true
		}
	}
	return false
}

// isEnteredSideways reports whether a jump from outside may land within a statement.
func isEnteredSideways(s *ir.Stmt) bool {
	var search func(list []*ir.Stmt, inSwitch bool) bool
	search = func(list []*ir.Stmt, inSwitch bool) bool {
		for _, s := range list {
			if s.Kind == ir.Label || s.Kind == ir.Case && !inSwitch || search(s.Body, inSwitch || s.Kind == ir.Switch) || search(s.Else, inSwitch) {
				return true
			}
		}
		return false
	}
	return search([]*ir.Stmt{s}, false)
}
