package analysis

import "github.com/clvalidate/clvalidate/internal/ir"

// Solver finds facts that hold in whatever order statements run. It visits each
// statement once, and again whenever a fact that the visit asked for has changed.
type Solver struct {
	current *ir.Stmt
	queue   []*ir.Stmt
	queued  map[*ir.Stmt]bool
}

// Solve visits until nothing changes.
func (s *Solver) Solve(funcs []*ir.Func, visit func(*ir.Stmt)) {
	s.queued = map[*ir.Stmt]bool{}
	for _, f := range funcs {
		ir.Walk(f.Body, s.enqueue)
	}
	for len(s.queue) > 0 {
		s.current, s.queue = s.queue[0], s.queue[1:]
		delete(s.queued, s.current)
		visit(s.current)
	}
	s.current = nil
}

func (s *Solver) enqueue(stmt *ir.Stmt) {
	if !s.queued[stmt] {
		s.queued[stmt], s.queue = true, append(s.queue, stmt)
	}
}

// Table holds one kind of fact. The zero V says that nothing has reached the key yet.
type Table[K, V comparable] struct {
	solver  *Solver
	join    func(a, b V) V
	values  map[K]V
	readers map[K][]*ir.Stmt
}

// NewTable makes a table whose facts combine by join, which must reach its top in a few steps.
func NewTable[K, V comparable](solver *Solver, join func(a, b V) V) *Table[K, V] {
	return &Table[K, V]{solver: solver, join: join, values: map[K]V{}, readers: map[K][]*ir.Stmt{}}
}

// Get returns a fact.
func (t *Table[K, V]) Get(key K) V {
	if readers, s := t.readers[key], t.solver.current; s != nil && (len(readers) == 0 || readers[len(readers)-1] != s) {
		t.readers[key] = append(readers, s)
	}
	return t.values[key]
}

// Raise joins more into a fact.
func (t *Table[K, V]) Raise(key K, more V) {
	if joined := t.join(t.values[key], more); joined != t.values[key] {
		t.values[key] = joined
		for _, reader := range t.readers[key] {
			t.solver.enqueue(reader)
		}
		delete(t.readers, key)
	}
}

// Copies calls visit for each value that an Assign or a Call puts in a variable, and reports whether s is one of those.
func Copies(s *ir.Stmt, visit func(to *ir.Var, value *ir.Expr)) bool {
	switch s.Kind {
	case ir.Assign:
		visit(s.Dst[0], s.Args[0])
	case ir.Call:
		for i, param := range s.Callee.Params {
			visit(param, s.Args[i])
		}
		for i, result := range s.Callee.Results {
			visit(s.Dst[i], result.Value())
		}
	default:
		return false
	}
	return true
}
