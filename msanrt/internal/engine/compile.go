package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/clvalidate/clvalidate/internal/constant"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/types"
	"github.com/clvalidate/clvalidate/msanrt/internal/job"
	"github.com/clvalidate/clvalidate/msanrt/internal/lanes"
)

// code is a kernel compiled for one launch. Workers bind it to their own registers.
type code struct {
	blocks    []*block
	entry     *block
	loops     int
	objects   []*ir.Object
	registers int
	constants []*slot
	// variables has the slots of each variable that outlives a block.
	variables        map[*ir.Var][]*slot
	handles          map[*ir.Object]*ir.Var
	localID, groupID [3]*slot
}

// slot is one scalar in every lane.
type slot struct {
	class    slotClass
	wide     bool
	register int
	bits     uint64
	// lastBlock is the last block at which a waiting lane may need a variable.
	lastBlock int
	// uses counts the instructions that have yet to read a scratch slot.
	uses int
}

type slotClass uint8

const (
	scratch  slotClass = iota // lives within a block, so inactive lanes may be overwritten
	variable                  // changes only through moves at the end of a block
	fixed                     // a constant
)

// instruction is arithmetic, unless it has a statement or is one of the two below.
type instruction struct {
	op        lanes.Op
	dst, src  []*slot
	statement *ir.Stmt
	// absorbs says that a zero operand makes the result zero.
	absorbs bool
	// isTest finds the lanes that take a branch. isMove assigns a variable, and may take its source's storage if it consumes it.
	isTest, isMove, consumes bool
}

func (i *instruction) isPure() bool { return i.op.Run != nil }

type compiler struct {
	*code
	job       *job.Job
	constants map[slot]*slot
	// known has the parameters that the kernel never assigns.
	known map[*ir.Var][]*slot
	// pool holds the registers that scratch slots share.
	pool []int

	block    *block
	values   map[*ir.Var][]*slot
	assigned []*ir.Var
	computed map[computation]*slot
}

func compile(j *job.Job) *code {
	c := &compiler{
		code: &code{objects: objectsOf(j.Program, j.Kernel), variables: map[*ir.Var][]*slot{}, handles: map[*ir.Object]*ir.Var{}},
		job:  j, constants: map[slot]*slot{}, known: map[*ir.Var][]*slot{},
	}
	for d := range 3 {
		c.localID[d], c.groupID[d] = c.newVariable(true, 0), c.newVariable(true, 0)
	}
	f := &flattener{functions: map[*ir.Func]*function{}, handles: c.handles}
	prologue := c.prologue()
	for _, fn := range j.Program.Funcs {
		if fn != j.Kernel.Entry {
			f.flatten(fn, false, nil)
		}
	}
	f.flatten(j.Kernel.Entry, true, prologue)
	c.blocks, c.entry, c.loops = f.blocks, f.function.entry, f.loops
	c.placeVariables()
	for _, b := range c.blocks {
		c.compileBlock(b)
	}
	return c.code
}

// prologue gives the parameters and the handles their first values.
func (c *compiler) prologue() (statements []*ir.Stmt) {
	isAssigned := map[*ir.Var]bool{}
	ir.Walk(c.job.Kernel.Entry.Body, func(s *ir.Stmt) {
		for _, v := range s.Dst {
			isAssigned[v] = true
		}
	})
	for i, param := range c.job.Kernel.Params {
		switch v, arg := param.Var, c.job.Args[i]; {
		case v == nil:
		case v.Type.Kind == types.Image: // an image is known by its place among the arguments
			c.known[v] = []*slot{c.constant(types.UInt, uint64(i))}
		case v.Type.Kind == types.Sampler:
			c.known[v] = []*slot{c.constant(types.UInt, uint64(arg.Sampler))}
		default:
			var parts []*ir.Expr
			for lane, kind := 0, v.Type.Scalar(); lane < v.Type.Lanes(); lane++ {
				parts = append(parts, ir.Constant(types.Of(kind), constant.Lane(arg.Data[lane*kind.Size():], kind)))
			}
			if isAssigned[v] {
				statements = append(statements, ir.Set(v, ir.Joined(parts...)))
			} else {
				c.known[v] = c.expression(ir.Joined(parts...))
			}
		}
	}
	for _, o := range c.objects {
		if o.Dynamic && o.Space == types.Private && o.Storage == ir.Automatic {
			c.handles[o] = &ir.Var{Type: ir.UInt}
			statements = append(statements, ir.Set(c.handles[o], ir.Constant(ir.UInt, uint64(o.ID))))
		}
	}
	return statements
}

func isWide(kind types.Kind) bool { return kind.IsArithmetic() && kind.Size() == 8 }

func (c *compiler) newVariable(wide bool, lastBlock int) *slot {
	c.registers++
	return &slot{class: variable, wide: wide, register: c.registers - 1, lastBlock: lastBlock}
}

func (c *compiler) constant(kind types.Kind, bits uint64) *slot {
	key := slot{class: fixed, wide: isWide(kind), bits: bits}
	if !key.wide {
		key.bits = uint64(uint32(bits))
	}
	if c.constants[key] == nil {
		s := key
		s.register = c.registers
		c.registers++
		c.constants[key], c.code.constants = &s, append(c.code.constants, &s)
	}
	return c.constants[key]
}

func (c *compiler) keep(v *ir.Var, lastBlock int) {
	if c.variables[v] == nil {
		for range v.Type.Lanes() {
			c.variables[v] = append(c.variables[v], c.newVariable(isWide(v.Type.Scalar()), 0))
		}
	}
	for _, s := range c.variables[v] {
		s.lastBlock = max(s.lastBlock, lastBlock)
	}
}

// placeVariables gives registers to the variables that some block reads before it assigns them.
func (c *compiler) placeVariables() {
	firstAssigned := map[*ir.Var]int{}
	for _, f := range c.job.Program.Funcs {
		for _, param := range f.Params {
			firstAssigned[param] = -1
		}
	}
	for _, b := range c.blocks {
		assigned := map[*ir.Var]bool{}
		read := func(e *ir.Expr) {
			if v := e.Var; v != nil && !assigned[v] && c.known[v] == nil {
				// It is needed all through each loop that it was assigned outside of.
				first, found := firstAssigned[v]
				last := b.index
				for l := b.loop; l != nil && (!found || first < l.head); l = l.outer {
					last = l.last
				}
				if b.function.hasLabels {
					last = b.function.lastBlock
				}
				c.keep(v, last)
			}
		}
		for _, s := range b.statements {
			s.WalkExprs(read)
			for _, v := range s.Dst {
				if _, found := firstAssigned[v]; !found {
					firstAssigned[v] = b.index
				}
				assigned[v] = true
			}
		}
		if b.test != nil {
			b.test.Walk(read)
		}
		if b.sync != nil {
			b.sync.WalkExprs(read)
		}
		if b.function.returnTo != nil {
			c.keep(b.function.returnTo, b.function.lastBlock)
		}
	}
	for _, o := range c.objects {
		if handle := c.handles[o]; handle != nil {
			c.keep(handle, math.MaxInt)
		}
	}
}

func (c *compiler) variable(v *ir.Var) []*slot {
	switch {
	case c.values[v] != nil:
		return c.values[v]
	case c.known[v] != nil:
		return c.known[v]
	}
	return c.variables[v]
}

func (c *compiler) assign(v *ir.Var, value []*slot) {
	if c.values[v] == nil && c.variables[v] != nil {
		c.assigned = append(c.assigned, v)
	}
	c.values[v] = value
}

func (c *compiler) emit(i instruction) { c.block.instructions = append(c.block.instructions, i) }

func (c *compiler) compileBlock(b *block) {
	c.block, c.values, c.assigned, c.computed = b, map[*ir.Var][]*slot{}, nil, map[computation]*slot{}
	for _, s := range b.statements {
		c.statement(s)
	}
	var to, from []*slot
	pass := func(value []*slot) { // to the end of the block, in registers of its own
		for _, s := range value {
			b.operands = append(b.operands, c.newVariable(s.wide, b.index))
			to, from = append(to, b.operands[len(b.operands)-1]), append(from, s)
		}
	}
	switch b.exit {
	case branch:
		c.emit(instruction{isTest: true, src: c.expression(b.test)})
	case dispatch:
		pass(c.expression(b.test))
		slices.SortFunc(b.cases, func(x, y switchCase) int { return cmp.Compare(caseOrder(b, x.low), caseOrder(b, y.low)) })
	case meet:
		for _, arg := range b.sync.Args {
			pass(c.expression(arg))
		}
		for _, v := range b.sync.Dst {
			c.keep(v, b.index+1)
			b.operands = append(b.operands, c.variables[v]...)
		}
	}
	for _, v := range c.assigned {
		to, from = append(to, c.variables[v]...), append(from, c.values[v]...)
	}
	c.moveAll(to, from)
	c.allocate(b)
}

// caseOrder maps the value of a switch to a number that sorts as it does.
func caseOrder(b *block, bits uint64) uint64 {
	kind := b.test.Type.Kind
	if bits = kind.Wrap(bits); kind.IsSigned() {
		return bits ^ 1<<63
	}
	return bits
}

// moveAll assigns all at once: a source that is also a target is copied first.
func (c *compiler) moveAll(to, from []*slot) {
	overwritten := map[*slot]bool{}
	for i := range to {
		overwritten[to[i]] = to[i] != from[i]
	}
	for i, source := range from {
		if overwritten[source] {
			from[i] = &slot{wide: source.wide}
			c.emit(instruction{isMove: true, dst: from[i : i+1], src: []*slot{source}})
		}
	}
	for i := range to {
		if to[i] != from[i] {
			c.emit(instruction{isMove: true, dst: to[i : i+1], src: from[i : i+1]})
		}
	}
}

// allocate drops the arithmetic that nothing reads, and gives each scratch slot a register.
func (c *compiler) allocate(b *block) {
	var live []instruction
	for _, i := range slices.Backward(b.instructions) {
		if !i.isPure() || i.dst[0].uses > 0 {
			live = append(live, i)
			for _, s := range i.src {
				s.uses++
			}
		}
	}
	slices.Reverse(live)
	b.instructions = live
	for n := range live {
		i := &live[n]
		for _, s := range i.dst {
			if s.class == scratch {
				if len(c.pool) == 0 {
					c.pool = append(c.pool, c.registers)
					c.registers++
				}
				s.register, c.pool = c.pool[len(c.pool)-1], c.pool[:len(c.pool)-1]
			}
		}
		for _, s := range i.src {
			if s.uses--; s.class == scratch && s.uses == 0 {
				c.pool, i.consumes = append(c.pool, s.register), true
			}
		}
		for _, s := range i.dst {
			if s.class == scratch && s.uses == 0 {
				c.pool = append(c.pool, s.register)
			}
		}
	}
}

func (c *compiler) statement(s *ir.Stmt) {
	switch s.Kind {
	case ir.Assign:
		c.assign(s.Dst[0], c.expression(s.Args[0]))
		return
	case ir.Pair:
		args := c.expressions(s.Args)
		for i, suffix := range []string{"", ".out"} {
			c.assign(s.Dst[i], c.laneWise(s.Builtin.Op+suffix, s.Args[0].Type.Scalar(), s.Dst[i].Type.Scalar(), args...))
		}
		return
	case ir.Fence:
		if !c.job.DataRaces { // one batch's accesses are in order, and atomics order those of several
			return
		}
	case ir.Report:
		if test := c.expression(s.Args[0])[0]; test.class == fixed && test.bits == 0 {
			return
		}
	}
	i := instruction{statement: s}
	if a := s.Access; a != nil {
		handle := c.constant(types.UInt, 0)
		if a.Object == nil {
			handle = c.expression(a.Handle)[0]
		}
		i.src = []*slot{handle, c.expression(a.Offset)[0]}
		for _, bound := range a.Bounds {
			i.src = append(i.src, c.expression(bound.Index)...)
		}
	}
	i.src = append(i.src, slices.Concat(c.expressions(s.Args)...)...)
	for _, v := range s.Dst {
		value := make([]*slot, v.Type.Lanes())
		for lane := range value {
			value[lane] = &slot{wide: isWide(v.Type.Scalar())}
		}
		c.assign(v, value)
		i.dst = append(i.dst, value...)
	}
	c.emit(i)
}
