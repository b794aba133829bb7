package analysis

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/types"
)

// ranges bounds the integers of one function, in a single pass in source order.
// A loop forgets what it assigns, except the direction of its counter.
type ranges struct {
	targets       map[*ir.Access]target
	finite        map[*ir.Stmt]bool
	params        map[*ir.Var]interval
	wraps         map[*ir.Expr]bool
	requiredGroup [3]uint64

	known map[*ir.Var]interval
	trail []change
	// blind says that jumps enter statements sideways, so only variables that are assigned once are followed.
	blind bool
	// atSwitch is the length of the trail where the enclosing switch starts.
	atSwitch int
}

type change struct {
	variable *ir.Var
	before   interval
}

func proveBounds(program *ir.Program, targets map[*ir.Access]target) map[*ir.Stmt]bool {
	finite, params, required := map[*ir.Stmt]bool{}, map[*ir.Var]interval{}, map[*ir.Func][3]uint64{}
	for _, k := range program.Kernels {
		required[k.Entry] = k.Symbol.RequiredGroup
	}
	for _, f := range slices.Backward(program.Funcs) {
		r := &ranges{
			targets: targets, finite: finite, params: params, requiredGroup: required[f],
			wraps: map[*ir.Expr]bool{}, known: map[*ir.Var]interval{}, blind: f.HasLabels,
		}
		ir.Walk(f.Body, func(s *ir.Stmt) {
			for _, child := range s.Body {
				r.blind = r.blind || s.Kind == ir.Switch && child.Kind != ir.Case && isEnteredSideways(child)
			}
		})
		for _, param := range f.Params {
			if passed, called := params[param]; called {
				r.set(param, passed)
			}
		}
		r.list(f.Body)
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
			if s.Kind == ir.Report && s.Args[0].Is(0) {
				return nil
			}
			return []*ir.Stmt{s}
		})
		for e, wraps := range r.wraps {
			e.NoWrap = !wraps
		}
	}
	return finite
}

func (r *ranges) variable(v *ir.Var) interval {
	if known, found := r.known[v]; found {
		return known
	}
	return limitsOf(v.Type)
}

func (r *ranges) set(v *ir.Var, bounds interval) {
	if v.Type.Kind.IsInteger() && (v.Once || !r.blind) {
		r.trail = append(r.trail, change{v, r.variable(v)})
		r.known[v] = bounds
	}
}

// undo goes back to a length of the trail, and returns what the variables that changed since had become.
func (r *ranges) undo(length int) map[*ir.Var]interval {
	last := map[*ir.Var]interval{}
	for _, c := range slices.Backward(r.trail[length:]) {
		if _, seen := last[c.variable]; !seen && !c.variable.Once {
			last[c.variable] = r.known[c.variable]
		}
		r.known[c.variable] = c.before
	}
	r.trail = r.trail[:length]
	return last
}

// list reports whether control can run off the end of the statements.
func (r *ranges) list(statements []*ir.Stmt) (fallsThrough bool) {
	fallsThrough = true
	for _, s := range statements {
		s.WalkExprs(r.noteWrapping)
		switch s.Kind {
		case ir.Assign:
			r.set(s.Dst[0], r.rangeOf(s.Args[0]))
		case ir.If:
			r.branch(s)
		case ir.Loop:
			r.loop(s)
		case ir.Switch:
			r.forget(s)
			outer := r.atSwitch
			r.atSwitch = len(r.trail)
			r.list(s.Body)
			r.undo(r.atSwitch)
			r.atSwitch = outer
		case ir.Case:
			fallsThrough = true
			if !r.blind {
				r.undo(r.atSwitch)
			}
		case ir.Break, ir.Continue, ir.Return:
			fallsThrough = false
		default:
			r.simple(s)
		}
	}
	return fallsThrough
}

// noteWrapping is called for each place where a node is evaluated.
func (r *ranges) noteWrapping(e *ir.Expr) {
	if e.Type == ir.Int && (e.Op == ir.Add || e.Op == ir.Sub || e.Op == ir.Mul) {
		r.wraps[e] = r.wraps[e] || !r.unwrapped(e).isWithin(limitsOf(e.Type))
	}
}

func (r *ranges) simple(s *ir.Stmt) {
	if s.Kind == ir.Call {
		for i, param := range s.Callee.Params {
			passed := r.rangeOf(s.Args[i])
			if earlier, called := r.params[param]; called {
				passed = passed.union(earlier)
			}
			r.params[param] = passed
		}
	}
	if s.Kind == ir.Report && r.isNever(s.Args[0]) {
		s.Args[0] = ir.Zero(ir.Int)
	}
	if a := s.Access; a != nil {
		a.Bounds = slices.DeleteFunc(a.Bounds, func(b ir.Bound) bool { return r.rangeOf(b.Index).isWithin(interval{0, b.Len - 1}) })
		size, t := interval{a.Size, a.Size}, r.targets[a]
		if s.Kind == ir.Probe || s.Kind == ir.Poison {
			size = r.rangeOf(s.Args[0])
		}
		a.Inside = t.isOnlyIn(a.Space) && (a.Covered || size.lo >= 0 && t.size > 0 && r.rangeOf(a.Offset).isWithin(interval{0, t.size - size.hi}))
	}
	for _, v := range s.Dst {
		r.set(v, limitsOf(v.Type))
	}
}

// isNever reports whether a scalar condition is certain to be 0.
func (r *ranges) isNever(condition *ir.Expr) bool {
	args := condition.Args
	if condition.Type.Kind == types.Vector || condition.Op.IsComparison() && !args[0].Type.Kind.IsInteger() {
		return false
	}
	switch condition.Op {
	case ir.Overflows:
		exact := r.unwrapped(args[0])
		return exact != anything && exact.isWithin(limitsOf(args[0].Type))
	case ir.Or:
		return r.isNever(args[0]) && r.isNever(args[1])
	case ir.And:
		return r.isNever(args[0]) || r.isNever(args[1])
	case ir.Choose:
		return r.isNever(args[1]) && r.isNever(args[2])
	case ir.Equal:
		x, y := r.rangeOf(args[0]), r.rangeOf(args[1])
		return x.hi < y.lo || y.hi < x.lo
	case ir.Less:
		x, y := r.rangeOf(args[0]), r.rangeOf(args[1])
		return x.lo >= y.hi && (y.lo >= 0 || args[0].Type.Kind.IsSigned())
	}
	return condition.Is(0)
}

func (r *ranges) branch(s *ir.Stmt) {
	start := len(r.trail)
	var outcomes []map[*ir.Var]interval
	for side, body := range [][]*ir.Stmt{s.Body, s.Else} {
		r.assume(s.Args[0], side == 0)
		fallsThrough := r.list(body)
		if outcome := r.undo(start); fallsThrough {
			outcomes = append(outcomes, outcome)
		}
	}
	merged := map[*ir.Var]interval{}
	for _, outcome := range outcomes {
		for v, bounds := range outcome {
			for _, other := range outcomes {
				there, changed := other[v]
				if !changed {
					there = r.variable(v)
				}
				bounds = bounds.union(there)
			}
			merged[v] = bounds
		}
	}
	for v, bounds := range merged {
		r.set(v, bounds)
	}
}

// forget drops what is known of the variables that s assigns, and counts their assignments.
func (r *ranges) forget(s *ir.Stmt) map[*ir.Var]int {
	assignments := map[*ir.Var]int{}
	ir.Walk([]*ir.Stmt{s}, func(s *ir.Stmt) {
		for _, v := range s.Dst {
			if !v.Once {
				assignments[v]++
				r.set(v, limitsOf(v.Type))
			}
		}
	})
	return assignments
}

func (r *ranges) loop(s *ir.Stmt) {
	initial := map[*ir.Stmt]interval{}
	for _, update := range s.Else {
		if update.Step() != 0 {
			initial[update] = r.variable(update.Dst[0])
		}
	}
	assignments, counters := r.forget(s), map[*ir.Var]interval{}
	first := slices.IndexFunc(s.Body, func(s *ir.Stmt) bool { return s.Kind != ir.Require && s.Kind != ir.Report && s.Kind != ir.Mark })
	for _, update := range s.Else {
		start, steps := initial[update]
		if !steps || r.blind || assignments[update.Dst[0]] != 1 || first < 0 || s.Body[first].ExitTest() == nil {
			continue
		}
		// The counter moves one way for good if no value that passes the test can wrap.
		v, step, before := update.Dst[0], update.Step(), len(r.trail)
		r.assume(s.Body[first].ExitTest(), false)
		passing, limits := r.variable(v), limitsOf(v.Type)
		r.undo(before)
		counters[v] = passing
		switch {
		case step > 0 && passing.hi <= limits.hi-step:
			r.finite[s] = true
			r.set(v, interval{start.lo, limits.hi})
		case step < 0 && passing.lo >= limits.lo-step:
			r.finite[s] = true
			r.set(v, interval{limits.lo, start.hi})
		}
	}
	head := len(r.trail)
	r.list(s.Body)
	r.undo(head)
	for v, passing := range counters {
		r.narrow(v.Value(), passing)
	}
	r.list(s.Else)
	r.undo(head)
}

// assume narrows the variables that a condition tests.
func (r *ranges) assume(condition *ir.Expr, holds bool) {
	if r.blind {
		return
	}
	switch args := condition.Args; {
	case condition.Op == ir.Choose && holds && args[2].Is(0):
		r.assume(args[0], true)
		r.assume(args[1], true)
	case condition.Op == ir.Choose && !holds && args[1].Is(1):
		r.assume(args[0], false)
		r.assume(args[2], false)
	case !condition.Op.IsComparison() || !args[0].Type.Kind.IsInteger():
	case condition.Op == ir.Equal && args[0].Op == ir.Choose && args[1].Is(0):
		r.assume(args[0], !holds)
	case condition.Op == ir.Less && holds, condition.Op == ir.LessEqual && holds:
		r.order(args[0], args[1], condition.Op == ir.Less)
	case condition.Op == ir.Less, condition.Op == ir.LessEqual:
		r.order(args[1], args[0], condition.Op == ir.LessEqual)
	case holds == (condition.Op == ir.Equal):
		r.narrow(args[0], r.rangeOf(args[1]))
	}
}

// order assumes x <= y, or x < y.
func (r *ranges) order(x, y *ir.Expr, strictly bool) {
	var gap int64
	if strictly {
		gap = 1
	}
	smaller, greater := r.rangeOf(x), r.rangeOf(y)
	signed := x.Type.Kind.IsSigned()
	if !signed && greater.lo < 0 || greater.hi == anything.lo || smaller.lo == anything.hi {
		return
	}
	if !signed {
		smaller.lo = max(smaller.lo, 0)
	}
	r.narrow(x, interval{smaller.lo, greater.hi - gap})
	r.narrow(y, interval{smaller.lo + gap, greater.hi})
}

func (r *ranges) narrow(e *ir.Expr, bounds interval) {
	for e.Op == ir.Convert && !e.Saturate && e.Args[0].Type.Kind.IsInteger() && r.rangeOf(e.Args[0]).isWithin(limitsOf(e.Type)) {
		e = e.Args[0]
	}
	if e.Op == ir.Read {
		known := r.variable(e.Var)
		if narrowed := (interval{max(known.lo, bounds.lo), min(known.hi, bounds.hi)}); narrowed.lo <= narrowed.hi {
			r.set(e.Var, narrowed)
		}
	}
}
