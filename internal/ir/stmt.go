package ir

import (
	"cmp"
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir/marker"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/builtin"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/semantics/format"
)

// Kind says what a statement does, and so which of its fields are used.
type Kind uint8

// The kinds of statement. Operands in brackets are added by the msan pass, where they can matter.
const (
	Assign     Kind = iota // Dst[0] = Args[0], which is a call of Builtin if that is set
	Declare                // Dst[0] or Object becomes zero, and counts as uninitialized
	Clear                  // Object becomes zero; without one, in a hardened entry, the group zeroes its local memory
	Retire                 // the scope of Object ends
	Load                   // Dst = value [shadow [origin]] at Access; zero if that is bad
	Store                  // Args = value [shadow origin] to Access, unless that is bad
	Probe                  // Dst[0] = whether Args[0] bytes at Access can be accessed
	Atomic                 // Dst = old value [shadow [origin]] of Atomic with Args at Access
	Poison                 // Hook on Args[0] bytes at Access; Dst[0] = bytes before the first poisoned one, or all ones
	Call                   // Dst = Callee(Args)
	Pair                   // Dst = both results of Builtin(Args), whose second goes through a pointer in C
	Image                  // Dst = Builtin(Args) [shadow [origin]], a read or write of an image
	Fence                  // Builtin(Args)
	Sync                   // the whole group comes together for Sync, with Args; Dst is what Builtin gives
	Print                  // Args in Format
	SaveBirth              // the work-group remembers Args[1], the birth of a NaN or an infinity, under the key Args[0]
	LoadBirth              // Dst[0] = what it last remembered under Args[0], or zeros; a device may have forgotten it
	Require                // Args[0] must be initialized; the msan pass turns this into a Report
	Report                 // a finding at Site if Args[0] is not 0, with Shown or [the origin Args[1]]
	Workaround             // no effect but on a driver's compiler, as Name says; only the printed forms have it
	Mark                   // Marker is passed where Args[0] is not 0; Args[1] decides its outcome, if it has any
	Watch                  // Variable is now Args = handle value [shadow], or uninitialized if there are none
	If                     // if Args[0] is not 0, Body; otherwise Else
	Loop                   // Body and then Else, for ever; Continue goes to Else; Name is the unroll pragma
	Switch                 // go to the Case in Body that matches Args[0]
	Case                   // from Args[0] to Args[1], or the default if there are none
	Break
	Continue
	Label // Name
	Goto  // Name
	Return
)

// SyncOp says what the work-items of a Sync statement come together for.
type SyncOp uint8

// The sync points.
const (
	SyncBarrier    SyncOp = iota + 1 // Args[0] holds the fence flags
	SyncCollective                   // see Primitive
	SyncCopy                         // an asynchronous copy starts; the last of Args is its event, or 0 for a new one
	SyncEvent                        // the event Args[0] is about to be waited for
	SyncWait                         // the copies of those events are complete
)

func (op SyncOp) String() string {
	return [...]string{"", "barrier", "collective", "copy", "event", "wait"}[op]
}

// Hook is what a Poison statement does.
type Hook uint8

// The hooks.
const (
	PoisonRegion Hook = iota + 1
	UnpoisonRegion
	FindPoison
)

func (h Hook) String() string { return [...]string{"", "poison", "unpoison", "find"}[h] }

// AtomicOp is what an Atomic statement does.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicAdd AtomicOp = iota + 1
	AtomicSub
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicCompareExchange
	AtomicLoad
	AtomicStore
	AtomicFloatAdd
	AtomicFloatMin // as fmin
	AtomicFloatMax
)

// String gives the name that the operation has in OpenCL C 1.2, if it is there.
func (op AtomicOp) String() string {
	return [...]string{"", "add", "sub", "min", "max", "and", "or", "xor", "xchg", "cmpxchg", "load", "store", "add", "min", "max"}[op]
}

// IsFloat reports whether the operation computes in floating point.
func (op AtomicOp) IsFloat() bool { return op >= AtomicFloatAdd }

// Orders returns how many memory orders the operation takes. The second is for a failed comparison.
func (op AtomicOp) Orders() int {
	if op == AtomicCompareExchange {
		return 2
	}
	return 1
}

// MaxShown is the most values that a finding shows.
const MaxShown = 4

// Stmt is a statement.
type Stmt struct {
	Kind   Kind
	Atomic AtomicOp
	Sync   SyncOp
	Hook   Hook
	// Primitive and Combiner are those of a SyncCollective.
	Primitive Primitive
	Combiner  builtin.Combiner
	// OnShadow marks a collective that repeats one of the program's on shadow or origins.
	OnShadow bool
	// Pos is where the statement comes from in the source. One that a pass adds for a driver's sake has none.
	Pos source.Pos
	// Uniform says that all work-items of a group reach the statement together, or none does, and
	// that they go the same way through an If, a Switch or a Loop. It is set only where that has been proved.
	Uniform bool
	// IsC11 tells an atomic of OpenCL C 2.0 from one of 1.2.
	IsC11      bool
	Name       string
	Dst        []*Var
	Args       []*Expr
	Site       *Site
	Access     *Access
	Object     *Object
	Callee     *Func
	Builtin    *builtin.Overload
	Format     []format.Piece
	Body, Else []*Stmt
	// Ordering has the memory orders and then the scope of a C11 atomic, as far as the call gives them.
	Ordering []*Expr
	// Shown has up to MaxShown values for the message of a Report, each with the components of its condition.
	Shown []*Expr
	// Marker is also the source's statement that an access counts for, in a program with marks.
	Marker   *marker.Marker
	Variable *ast.Symbol
}

// Access is a place in memory. A 3-vector moves three components, whatever its Size.
type Access struct {
	Handle, Offset *Expr
	// Space may be generic.
	Space types.Space
	// Size bytes must lie inside the object, and the address less Skew must be a multiple of Align.
	Size, Align, Skew int64
	// Bounds has the subscripts of fixed-size arrays and vectors that led here.
	Bounds          []Bound
	Write, Volatile bool
	// Covered marks a piece of a range that a Probe has passed, and Async one of an asynchronous copy.
	Covered, Async bool
	// Sparse marks the probe of a range with gaps, whose poison is no concern of it.
	Sparse bool
	// Padding has the bits of a stored value that may be padding, and so are no finding if they are uninitialized.
	// It is nil if there are none, and in any program that is not on its way to the msan pass.
	Padding *Expr

	// Object is set where the handle can be no other. Untraced says that it may come from an integer or from memory.
	Object   *Object
	Untraced bool
	// Inside and Aligned say which checks cannot fail.
	Inside, Aligned bool
}

// Bound says that Index, a ulong, must be less than Len.
type Bound struct {
	Index *Expr
	Len   int64
	// Component marks the subscript of a vector.
	Component bool
}

// Set makes an Assign.
func Set(v *Var, value *Expr) *Stmt { return &Stmt{Kind: Assign, Dst: []*Var{v}, Args: []*Expr{value}} }

// When makes an If with no Else.
func When(condition *Expr, body ...*Stmt) *Stmt {
	return &Stmt{Kind: If, Args: []*Expr{condition}, Body: body}
}

// Walk visits statements in source order, parents first.
func Walk(list []*Stmt, visit func(*Stmt)) {
	for _, s := range list {
		visit(s)
		Walk(s.Body, visit)
		Walk(s.Else, visit)
	}
}

// Rewrite replaces each statement in place by those that replace returns, children first.
func Rewrite(list []*Stmt, replace func(*Stmt) []*Stmt) (result []*Stmt) {
	for _, s := range list {
		s.Body, s.Else = Rewrite(s.Body, replace), Rewrite(s.Else, replace)
		result = append(result, replace(s)...)
	}
	return result
}

// WalkExprs visits every node of the statement's own expressions.
func (s *Stmt) WalkExprs(visit func(*Expr)) {
	for _, list := range [...][]*Expr{s.Args, s.Ordering, s.Shown} {
		for _, e := range list {
			e.Walk(visit)
		}
	}
	if a := s.Access; a != nil {
		a.Handle.Walk(visit)
		a.Offset.Walk(visit)
		if a.Padding != nil {
			a.Padding.Walk(visit)
		}
		for _, bound := range a.Bounds {
			bound.Index.Walk(visit)
		}
	}
}

// MapExprs replaces the statement's own expressions. It leaves alone what it shares with a copy of it.
func (s *Stmt) MapExprs(replace func(*Expr) *Expr) {
	s.Args, s.Ordering, s.Shown = mapped(s.Args, replace), mapped(s.Ordering, replace), mapped(s.Shown, replace)
	if s.Access == nil {
		return
	}
	a := *s.Access
	a.Handle, a.Offset, a.Bounds = replace(a.Handle), replace(a.Offset), slices.Clone(a.Bounds)
	if a.Padding != nil {
		a.Padding = replace(a.Padding)
	}
	for i := range a.Bounds {
		a.Bounds[i].Index = replace(a.Bounds[i].Index)
	}
	s.Access = &a
}

// IsGroupBarrier reports whether s is a barrier of the whole work-group.
func (s *Stmt) IsGroupBarrier() bool {
	return s.Kind == Sync && s.Sync == SyncBarrier && !s.Builtin.SubGroup
}

// Scope returns the memory scope that the call of an atomic or a fence gives, or nil.
func (s *Stmt) Scope() *Expr {
	switch {
	case s.Kind == Atomic && len(s.Ordering) > s.Atomic.Orders():
		return s.Ordering[len(s.Ordering)-1]
	case s.Kind == Fence && len(s.Args) == 3:
		return s.Args[2]
	}
	return nil
}

// ScopeIsAmong reports whether the scope is certain to be one of some. Without any, it is the device.
func (s *Stmt) ScopeIsAmong(scopes ...uint64) bool {
	scope := cmp.Or(s.Scope(), Constant(UInt, builtin.ScopeDevice))
	return scope.Op == Const && slices.Contains(scopes, scope.Bits)
}

// Step returns the constant that a statement adds to an integer variable, or 0.
func (s *Stmt) Step() int64 {
	if s.Kind != Assign || !s.Dst[0].Type.Kind.IsInteger() {
		return 0
	}
	e := s.Args[0]
	if e.Op != Add && e.Op != Sub || e.Args[0].Var != s.Dst[0] || e.Args[1].Op != Const || e.Args[1].Bits >= 1<<31 {
		return 0
	}
	if e.Op == Sub {
		return -int64(e.Args[1].Bits)
	}
	return int64(e.Args[1].Bits)
}

// ExitTest returns the condition of a statement that does nothing but leave its loop when that holds, or nil.
func (s *Stmt) ExitTest() *Expr {
	if s.Kind == If && len(s.Else) == 0 && len(s.Body) == 1 && s.Body[0].Kind == Break {
		return s.Args[0]
	}
	return nil
}

// AfterExitTest returns the first place in a loop's body that leaves its condition in the printed head.
func (s *Stmt) AfterExitTest() int {
	if len(s.Body) > 0 && s.Body[0].ExitTest() != nil {
		return 1
	}
	return 0
}
