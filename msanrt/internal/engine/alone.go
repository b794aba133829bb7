package engine

import (
	"slices"

	"github.com/clvalidate/clvalidate/msanrt/internal/solo"
)

// mostAlone is how many groups of one work-item are still quicker apart, and on several cores, than as lanes of one batch.
const mostAlone = 16

// detourSteps is the cost of leaving the machine.
const detourSteps = 24

// alone runs batches of one lane with package solo. Its registers are the worker's, so
// whatever stops the machine is done by the usual step.
type alone struct {
	blocks []solo.Block
	// detours has, for each block, what to do at each instruction that may stop within it.
	detours [][]*detour
}

type detour struct {
	do       func()
	resumeAt int
}

func newAlone(blocks []*block) *alone {
	a := &alone{blocks: make([]solo.Block, len(blocks)), detours: make([][]*detour, len(blocks))}
	for i, b := range blocks {
		a.blocks[i] = solo.Block{Index: i, Cost: b.stepsFor(1, 1)}
	}
	return a
}

// runAlone runs a block, and any that the machine goes on to. It returns the last, whose exit is still to be taken.
func (w *worker) runAlone(b *block) *block {
	running, at := &w.alone.blocks[b.index], 0
	if running.Instructions == nil {
		w.bindAlone(b)
	}
	for !w.halted {
		var next *solo.Block
		meter := solo.Meter{Spent: w.spent, Budget: w.nextCheck}
		running, at, next = meter.Run(running, at)
		w.spent, w.block = meter.Spent, w.code.blocks[running.Index]
		d := w.alone.detours[running.Index][at]
		if d == nil {
			if w.verdict = noneTake; next != nil && next.Index == w.block.next.index {
				w.verdict = allTake
			}
			break
		}
		d.do()
		at = d.resumeAt
	}
	return w.block
}

func (w *worker) bindAlone(b *block) {
	var code []solo.Instruction
	var detours []*detour
	bound, exit, instructions := &w.alone.blocks[b.index], solo.Instruction{}, b.general.instructions
	if b.exit == jump && b.enters == nil && b.jumpsBack == nil {
		exit.Code, bound.Next = solo.Jump, &w.alone.blocks[b.next.index]
	}
	for n := range instructions {
		i := &instructions[n]
		if i.statement != nil {
			code = w.appendStatement(code, i)
			for d := (&detour{w.usualStep(i), len(code)}); len(detours) < len(code); {
				detours = append(detours, d)
			}
			continue
		}
		last := len(i.src) - 1
		next := solo.Instruction{A: w.register(i.src[0]).lanes, B: w.register(i.src[min(1, last)]).lanes, C: w.register(i.src[last]).lanes}
		switch {
		case i.isTest:
			code, exit = w.branchAlone(b, code, n)
			detours = append(detours, nil)[:len(code)]
			continue
		case i.isMove:
			next.Code, next.Dst = byWidth(solo.Move32, i.dst[0]), w.register(i.dst[0]).lanes
		default:
			key := &i.dst[0].definition
			next.Code, next.Dst, next.Loop = solo.CodeFor(key.name, key.kind), w.register(i.dst[0]).lanes, i.op.One
		}
		code, detours = append(code, next), append(detours, nil)
	}
	for _, s := range b.operands {
		w.register(s).wide = s.wide
	}
	bound.Instructions, w.alone.detours[b.index] = append(code, exit), append(detours, nil)
}

// branchAlone returns the exit for the test at instruction n. A comparison just before becomes part of it, if the moves that follow allow.
func (w *worker) branchAlone(b *block, code []solo.Instruction, n int) ([]solo.Instruction, solo.Instruction) {
	instructions := b.general.instructions
	test, tested := &instructions[n], instructions[n].src[0]
	isKept := func(s *slot) bool {
		return !slices.ContainsFunc(instructions[n+1:], func(move instruction) bool { return move.dst[0].register == s.register })
	}
	exit, isOpposite := solo.Instruction{Code: solo.IfEqual, A: w.register(tested).lanes, B: w.spare[spareZero].lanes}, !test.isOpposite
	d := tested.definition
	switch x, y := tested.operandsOf(d.name); {
	case tested.isTruth() && x != nil && !x.wide && test.consumes && instructions[n-1].isPure() && instructions[n-1].dst[0] == tested && isKept(x) && isKept(y):
		if isOpposite = test.isOpposite != (d.name == "le" || d.name == "ne"); d.name == "le" {
			x, y = y, x
		}
		if d.name == "lt" || d.name == "le" {
			if exit.Code = solo.IfBelow; d.kind.IsSigned() {
				exit.Code = solo.IfLess
			}
		}
		code, exit.A, exit.B = code[:len(code)-1], w.register(x).lanes, w.register(y).lanes
	case !isKept(tested):
		code = append(code, solo.Instruction{Code: solo.Move32, Dst: w.spare[spareLow].lanes, A: exit.A})
		exit.A = w.spare[spareLow].lanes
	}
	bound := &w.alone.blocks[b.index]
	if bound.Next, bound.Other = &w.alone.blocks[b.next.index], &w.alone.blocks[b.other.index]; isOpposite {
		bound.Next, bound.Other = bound.Other, bound.Next
	}
	return code, exit
}

// byWidth returns the code for 32 bits, or the one after it for 64.
func byWidth(narrow solo.Code, s *slot) solo.Code {
	if s.wide {
		return narrow + 1
	}
	return narrow
}

// usualStep first brings the registers' states up to date, since the machine leaves them alone.
func (w *worker) usualStep(i *instruction) func() {
	var do func()
	return func() {
		if do == nil {
			do = w.bindStep(i).do
		}
		for _, s := range i.src {
			r := w.register(s)
			r.state, r.wide = uniform, s.wide
		}
		w.spent += detourSteps
		do()
	}
}
