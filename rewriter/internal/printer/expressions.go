package printer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/builtin"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
)

// binding says how tightly a piece of text holds together.
type binding uint8

const (
	loose   binding = iota // it has a binary or conditional operator
	prefix                 // it starts with a cast or a unary operator
	primary                // a name, a number or a call
)

// Expr spells e, for a place that takes any expression.
func (p *Printer) Expr(e *ir.Expr) string { return p.atLeast(loose, e) }

// Operand spells e, for a place beside an operator.
func (p *Printer) Operand(e *ir.Expr) string { return p.atLeast(prefix, e) }

// Exprs spells a list.
func (p *Printer) Exprs(list []*ir.Expr) []string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.Expr(e)
	}
	return texts
}

func (p *Printer) atLeast(needed binding, e *ir.Expr) string {
	text, holds := p.spell(e)
	if holds < needed {
		return "(" + text + ")"
	}
	return text
}

func (p *Printer) called(function string, args ...*ir.Expr) (string, binding) {
	return function + "(" + strings.Join(p.Exprs(args), ", ") + ")", primary
}

var symbols = [...]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.Shl: "<<", ir.Shr: ">>",
	ir.Negate: "-", ir.Complement: "~", ir.Equal: "==", ir.NotEqual: "!=", ir.Less: "<", ir.LessEqual: "<=",
}

// spell gives text of exactly the expression's type.
func (p *Printer) spell(e *ir.Expr) (string, binding) {
	if text, taken := p.target.Expression(e); taken {
		return text, primary
	}
	t, args := e.Type, e.Args
	switch e.Op {
	case ir.Const:
		return p.constant(t, e.Bits)
	case ir.Read:
		return p.Name(e.Var), primary
	case ir.Choose, ir.Select:
		return p.choice(e)
	case ir.Convert:
		return p.conversion(e)
	case ir.Bitcast:
		return p.called("as_"+p.Type(t), args...)
	case ir.FromHalf, ir.ToHalf:
		return p.called(p.halfHelper(e), args...)
	case ir.Join:
		return "(" + p.Type(t) + ")(" + strings.Join(p.Exprs(args), ", ") + ")", prefix
	case ir.Swizzle:
		if args[0].Type.Kind != types.Vector {
			return "(" + p.Type(t) + ")(" + p.Expr(args[0]) + ")", prefix
		}
		text := p.atLeast(primary, args[0]) + ".s"
		for _, component := range e.Components {
			text += strconv.FormatInt(int64(component), 16)
		}
		return text, primary
	case ir.Apply:
		return p.applied(e)
	case ir.Opaque:
		return p.called(p.opaqueHelper(t), args...)
	}
	return p.arithmetic(e)
}

func isNarrow(t *types.Type) bool { return t.Kind.IsInteger() && t.Kind < types.Int }

// narrowed undoes the promotion of a scalar to int.
func (p *Printer) narrowed(t *types.Type, text string, holds binding) (string, binding) {
	if isNarrow(t) {
		return "(" + p.Type(t) + ")(" + text + ")", prefix
	}
	return text, holds
}

func (p *Printer) choice(e *ir.Expr) (string, binding) {
	condition, yes, no := e.Args[0], e.Args[1], e.Args[2]
	switch isScalar := e.Type == ir.Int; {
	case isScalar && no.Is(0) && ir.NonZero(yes) == yes:
		return p.Operand(condition) + " && " + p.Operand(yes), loose
	case isScalar && yes.Is(1) && ir.NonZero(no) == no:
		return p.Operand(condition) + " || " + p.Operand(no), loose
	}
	return p.narrowed(e.Type, p.Operand(condition)+" ? "+p.Operand(yes)+" : "+p.Operand(no), loose)
}

// mayOverflow reports whether C would compute e in a signed type that it can overflow.
func mayOverflow(e *ir.Expr) bool {
	wraps := e.Op == ir.Add || e.Op == ir.Sub || e.Op == ir.Mul || e.Op == ir.Shl || e.Op == ir.Negate
	return wraps && !e.NoWrap && (e.Type.Scalar().IsSigned() || isNarrow(e.Type))
}

// unsigned returns e computed in an unsigned type, whose low bits are those of e.
func unsigned(e *ir.Expr) *ir.Expr {
	t := ir.BitsType(e.Type)
	if isNarrow(t) {
		t = ir.UInt
	}
	switch {
	case mayOverflow(e):
		args := []*ir.Expr{unsigned(e.Args[0])}
		if e.Op == ir.Shl {
			args = append(args, unsigned(masked(e.Args[1])))
		} else if len(e.Args) == 2 {
			args = append(args, unsigned(e.Args[1]))
		}
		return ir.Node(e.Op, t, args...)
	case t.Kind == types.Vector:
		return ir.Reinterpret(e, t)
	}
	return ir.Cast(e, t.Kind)
}

func masked(count *ir.Expr) *ir.Expr {
	most := uint64(count.Type.Scalar().Bits() - 1)
	if count.Op == ir.And && count.Args[1].Is(most) {
		return count
	}
	return ir.Binary(ir.And, count, ir.Constant(count.Type, most))
}

func (p *Printer) arithmetic(e *ir.Expr) (string, binding) {
	t, x, y := e.Type, e.Args[0], e.Args[len(e.Args)-1]
	switch {
	case mayOverflow(e) && t.Kind == types.Vector:
		return p.called("as_"+p.Type(t), unsigned(e))
	case mayOverflow(e):
		return "(" + p.Type(t) + ")" + p.Operand(unsigned(e)), prefix
	case len(e.Args) == 1:
		return p.narrowed(t, symbols[e.Op]+p.atLeast(primary, x), prefix)
	case e.Op == ir.Shl || e.Op == ir.Shr:
		y = masked(y)
	case (e.Op == ir.Div || e.Op == ir.Rem) && t.Scalar().IsInteger() && (y.Op != ir.Const || y.Is(0) || y.Is(math.MaxUint64)):
		return p.called(p.divisionHelper(e.Op, t), x, y)
	case e.Op == ir.Equal && y.Is(0) && ir.NonZero(x) == x && t == ir.Int:
		return "!" + p.Operand(x), prefix
	}
	left := prefix
	if x.Op == e.Op && (e.Op == ir.Add || e.Op == ir.Mul || e.Op >= ir.And && e.Op <= ir.Xor) {
		left = loose
	}
	return p.narrowed(t, p.atLeast(left, x)+" "+symbols[e.Op]+" "+p.Operand(y), loose)
}

func (p *Printer) conversion(e *ir.Expr) (string, binding) {
	x, name := e.Args[0], p.Type(e.Type)
	switch {
	case x.Type.Scalar().IsFloat() && e.Type.Scalar().IsInteger():
		if x.Type.Scalar() == types.Half {
			x = ir.Cast(x, types.Float)
		}
		return p.called(p.truncationHelper(x.Type, e.Type, e.Rounding), x)
	case e.Saturate:
		return p.called("convert_"+name+"_sat", x)
	case e.Type.Kind == types.Vector || e.Rounding != numeric.DefaultRounding:
		return p.called("convert_"+name+e.Rounding.Suffix(), x)
	}
	return "(" + name + ")" + p.Operand(x), prefix
}

func (p *Printer) applied(e *ir.Expr) (string, binding) {
	p.needFor(e.Func.Needs)
	p.Type(e.Type)
	switch name := e.Func.Name; {
	case name == "clamp": // it is undefined when its bounds cross
		family := ""
		if e.Type.Scalar().IsFloat() {
			family = "f"
		}
		return p.called(family+"min", ir.Applied(family+"max", e.Type, e.Args[:2]...), e.Args[2])
	case e.Func.Class == builtin.ImageQuery && e.Args[0].Type.Shape == types.Image1DBuffer:
		return p.called(p.bufferQueryHelper(name, e.Args[0].Type), e.Args...)
	case name == "abs" && e.Args[0].Type.Scalar().IsSigned():
		return p.called(p.distanceHelper(e.Args[0].Type), e.Args[0], ir.Zero(e.Args[0].Type))
	case name == "abs_diff" && e.Args[0].Type.Scalar().IsSigned():
		return p.called(p.distanceHelper(e.Args[0].Type), e.Args...)
	}
	return p.called(p.mathFunction(e.Func.Name, e.Type), e.Args...)
}

// Constant spells a number, or a vector with it in every component.
func (p *Printer) Constant(t *types.Type, bits uint64) string {
	text, _ := p.constant(t, bits)
	return text
}

func (p *Printer) constant(t *types.Type, bits uint64) (text string, holds binding) {
	switch t.Kind {
	case types.Sampler:
		return p.sampler(bits), primary
	case types.Vector:
		return "(" + p.Type(t) + ")(" + p.Constant(t.Elem, bits) + ")", prefix
	case types.Half, types.Float, types.Double:
		value, name := numeric.ToFloat64(bits, t.Kind), p.Type(t)
		if t.Kind == types.Half || math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprintf("as_%s((%v)%#xU)", name, t.Kind.Unsigned(), bits), primary
		}
		text = strconv.FormatFloat(value, 'g', -1, t.Kind.Bits())
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		if t.Kind == types.Float {
			text += "f"
		}
	default:
		text = integerText(t.Kind, bits)
	}
	if text[0] == '-' || text[0] == '(' {
		return text, prefix
	}
	return text, primary
}

func integerText(kind types.Kind, bits uint64) string {
	suffix := map[types.Kind]string{types.UInt: "u", types.Long: "L", types.ULong: "UL"}[kind]
	switch bits = kind.Wrap(bits); {
	case kind < types.Int:
		return fmt.Sprintf("(%v)%d", kind, int64(bits))
	case !kind.IsSigned() && bits > math.MaxUint16:
		return fmt.Sprintf("%#x%s", bits, suffix)
	case kind.IsSigned() && bits == kind.Wrap(1<<(kind.Bits()-1)): // it has no literal of its own type
		return fmt.Sprintf("(%d%s - 1)", int64(bits)+1, suffix)
	}
	return fmt.Sprintf("%d%s", int64(bits), suffix)
}
