package engine

import (
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/numeric"
	"github.com/clvalidate/clvalidate/internal/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// computation identifies an instruction, so that a block computes each once.
type computation struct {
	name         string
	kind, result types.Kind
	operands     [3]*slot
}

// compute emits an operation, or gives its result at once if its operands are constants.
func (c *compiler) compute(key computation, op lanes.Op) *slot {
	if known := c.computed[key]; known != nil {
		return known
	}
	var operands []*slot
	var values [4][8]uint64 // the loops may run on to 8 lanes
	isConstant := true
	for i, s := range key.operands {
		if s != nil {
			operands, values[i+1][0], isConstant = append(operands, s), s.bits, isConstant && s.class == fixed
		}
	}
	if isConstant {
		op.One(unsafe.Pointer(&values[0]), unsafe.Pointer(&values[1]), unsafe.Pointer(&values[2]), unsafe.Pointer(&values[3]), 1)
		return c.constant(key.result, values[0][0])
	}
	result := &slot{wide: isWide(key.result)}
	c.emit(instruction{op: op, dst: []*slot{result}, src: operands, absorbs: key.kind.IsInteger() && (key.name == "and" || key.name == "mul")})
	c.computed[key] = result
	return result
}

func (c *compiler) operation(name string, kind, result types.Kind, operands ...*slot) *slot {
	if last := operands[len(operands)-1]; last.class == fixed && kind.IsInteger() && len(operands) == 2 {
		shift, isPower := c.constant(kind, uint64(bits.TrailingZeros64(last.bits)&63)), bits.OnesCount64(last.bits) == 1
		switch {
		case last.bits == 0 && slices.Contains([]string{"add", "sub", "or", "xor", "shl", "shr"}, name):
			return operands[0]
		case isPower && name == "mul":
			return c.operation("shl", kind, result, operands[0], shift)
		case isPower && name == "div" && !kind.IsSigned():
			return c.operation("shr", kind, result, operands[0], shift)
		case isPower && name == "rem" && !kind.IsSigned():
			return c.operation("and", kind, result, operands[0], c.constant(kind, last.bits-1))
		}
	}
	if name == "choose" && (operands[0].class == fixed || operands[1] == operands[2]) {
		if operands[0].bits != 0 {
			return operands[1]
		}
		return operands[2]
	}
	op, found := lanes.Lookup(name, kind)
	if !found {
		panic(fmt.Sprintf("no loop computes %s on %v", name, kind))
	}
	key := computation{name: name, kind: kind, result: result}
	copy(key.operands[:], operands)
	return c.compute(key, op)
}

// op is an operation whose result is of its operands' kind.
func (c *compiler) op(name string, kind types.Kind, operands ...*slot) *slot {
	return c.operation(name, kind, kind, operands...)
}

func (c *compiler) laneWise(name string, kind, result types.Kind, operands ...[]*slot) []*slot {
	value := make([]*slot, len(operands[0]))
	for lane := range value {
		scalars := make([]*slot, len(operands))
		for i := range operands {
			scalars[i] = operands[i][lane]
		}
		value[lane] = c.operation(name, kind, result, scalars...)
	}
	return value
}

func (c *compiler) convert(x *slot, from, to types.Kind, rounding numeric.Rounding, saturate bool) *slot {
	if from == to || from.IsInteger() && to.IsInteger() && !saturate && to.Size() >= 4 && isWide(from) == isWide(to) {
		return x
	}
	key := computation{name: fmt.Sprint("convert", rounding, saturate), kind: from, result: to, operands: [3]*slot{x}}
	return c.compute(key, lanes.Convert(from, to, rounding, saturate))
}

func (c *compiler) cast(x *slot, from, to types.Kind) *slot {
	return c.convert(x, from, to, numeric.DefaultRounding, false)
}

func mapped(value []*slot, change func(lane int, x *slot) *slot) []*slot {
	result := make([]*slot, len(value))
	for lane, x := range value {
		result[lane] = change(lane, x)
	}
	return result
}

// truths turns the 0 and 1 that loops give into what a comparison of type t gives.
func (c *compiler) truths(value []*slot, t *types.Type) []*slot {
	if t.Kind != types.Vector {
		return value
	}
	return mapped(value, func(_ int, x *slot) *slot { return c.cast(c.op("neg", types.Int, x), types.Int, t.Scalar()) })
}

var loopNames = [...]string{
	ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.Div: "div", ir.Rem: "rem", ir.And: "and", ir.Or: "or", ir.Xor: "xor",
	ir.Shl: "shl", ir.Shr: "shr", ir.Negate: "neg", ir.Complement: "not", ir.Equal: "eq", ir.NotEqual: "ne", ir.Less: "lt", ir.LessEqual: "le",
}

func (c *compiler) expressions(list []*ir.Expr) [][]*slot {
	values := make([][]*slot, len(list))
	for i, e := range list {
		values[i] = c.expression(e)
	}
	return values
}

// expression returns a slot for each lane of a vector, or the one of a scalar.
func (c *compiler) expression(e *ir.Expr) []*slot {
	kind := e.Type.Scalar()
	switch e.Op {
	case ir.Const:
		return slices.Repeat([]*slot{c.constant(kind, e.Bits)}, e.Type.Lanes())
	case ir.Read:
		return c.variable(e.Var)
	case ir.Handle:
		if handle := c.handles[e.Object]; handle != nil {
			return c.variable(handle)
		}
		if arg := argumentOf(c.job, e.Object); arg != nil && arg.Null {
			return []*slot{c.constant(kind, 0)}
		}
		return []*slot{c.constant(kind, uint64(e.Object.ID))}
	case ir.Apply:
		return c.builtin(e)
	}
	args, from := c.expressions(e.Args), e.Args[0].Type.Scalar()
	switch e.Op {
	case ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual:
		return c.truths(c.laneWise(loopNames[e.Op], from, types.Int, args...), e.Type)
	case ir.Choose, ir.Select:
		return mapped(args[1], func(lane int, yes *slot) *slot {
			selector := args[0][0]
			if len(args[0]) > 1 {
				selector = c.operation("lt", from, types.Int, args[0][lane], c.constant(from, 0))
			}
			return c.op("choose", kind, selector, yes, args[2][lane])
		})
	case ir.Convert:
		return mapped(args[0], func(_ int, x *slot) *slot { return c.convert(x, from, kind, e.Rounding, e.Saturate) })
	case ir.FromHalf:
		return mapped(args[0], func(_ int, x *slot) *slot { return c.cast(x, types.Half, kind) })
	case ir.ToHalf:
		return mapped(args[0], func(_ int, x *slot) *slot { return c.convert(x, from, types.Half, e.Rounding, false) })
	case ir.Bitcast:
		return c.bitcast(args[0], from, e.Type)
	case ir.Join:
		return slices.Concat(args...)
	case ir.Swizzle:
		return mapped(make([]*slot, len(e.Lanes)), func(lane int, _ *slot) *slot { return args[0][e.Lanes[lane]] })
	case ir.SpaceOf:
		objects := c.job.Program.Objects
		return []*slot{c.lookUp("space", types.UInt, args[0][0], func(handle uint32) uint64 {
			if id := int(handle % (1 << ir.ObjectBits)); id > 0 && id < len(objects) {
				return uint64(objects[id].Space)
			}
			return uint64(types.NoSpace)
		})}
	}
	return c.laneWise(loopNames[e.Op], kind, kind, args...)
}

// lookUp applies a function that is defined for every 32-bit operand.
func (c *compiler) lookUp(name string, result types.Kind, x *slot, function func(uint32) uint64) *slot {
	loop := func(dst, a, _, _ unsafe.Pointer, n int) {
		to := register{lanes: dst, wide: isWide(result)}
		for lane, key := range unsafe.Slice((*uint32)(a), n) {
			to.put(lane, function(key))
		}
	}
	return c.compute(computation{name: name, result: result, operands: [3]*slot{x}}, lanes.Op{Run: loop, One: loop})
}

func (c *compiler) bitcast(value []*slot, from types.Kind, t *types.Type) []*slot {
	source, target := from.Unsigned(), t.Scalar().Unsigned()
	if from.IsInteger() {
		value = mapped(value, func(_ int, x *slot) *slot { return c.cast(x, from, source) })
	}
	return mapped(make([]*slot, t.Lanes()), func(lane int, _ *slot) *slot {
		start := lane * target.Bits()
		x := c.cast(c.op("shr", source, value[start/source.Bits()], c.constant(source, uint64(start%source.Bits()))), source, target)
		for shift := source.Bits(); shift < target.Bits(); shift += source.Bits() {
			part := c.cast(value[(start+shift)/source.Bits()], source, target)
			x = c.op("or", target, x, c.op("shl", target, part, c.constant(target, uint64(shift))))
		}
		if t.Scalar().IsInteger() {
			return c.cast(x, target, t.Scalar())
		}
		return x
	})
}
