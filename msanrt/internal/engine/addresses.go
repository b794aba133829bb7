package engine

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

const (
	maxTerms = 2
	// deepestSum bounds how far an offset is taken apart.
	deepestSum = 6
)

// address is an offset as a constant plus scaled terms. An access checks and adds them
// in one pass over 32-bit lanes, so the 64-bit arithmetic that they stand for never runs.
type address struct {
	constant uint64
	terms    []term
	bounds   []subscript
}

// extension says how a slot gives a 64-bit number.
type extension uint8

const (
	whole extension = iota
	signExtended
	zeroExtended
)

// number is a slot's value. A bias is added to 32 bits before they are extended.
type number struct {
	slot      *slot
	extension extension
	bias      uint32
}

type term struct {
	number
	scale uint64
}

// subscript must be less than length. If it is a term, that term's check covers it.
type subscript struct {
	number
	length uint64
	isTerm bool
}

func numberOf(s *slot) number {
	from := s.definition
	if from.name != "convert" || from.saturate || !from.kind.IsInteger() || !from.result.IsInteger() || isWide(from.kind) {
		return number{slot: s}
	}
	n := number{slot: from.operands[0], extension: zeroExtended}
	if from.kind.IsSigned() {
		n.extension = signExtended
	}
	if x, y := n.slot.operandsOf("add"); x != nil && y.class == fixed {
		n.slot, n.bias = x, uint32(y.bits)
	} else if x, y := n.slot.operandsOf("sub"); x != nil && y.class == fixed {
		n.slot, n.bias = x, -uint32(y.bits)
	}
	return n
}

// add takes s apart, down to a depth or to the indices of arrays.
func (a *address) add(s *slot, scale uint64, depth int, indices []*slot) {
	if s.class == fixed {
		a.constant += s.bits * scale
		return
	}
	if name := s.definition.name; depth > 0 && !slices.Contains(indices, s) {
		switch x, y := s.operandsOf(name); {
		case y == nil:
		case name == "add":
			a.add(x, scale, depth-1, indices)
			a.add(y, scale, depth-1, indices)
			return
		case name == "sub":
			a.add(x, scale, depth-1, indices)
			a.add(y, -scale, depth-1, indices)
			return
		case name == "shl" && y.class == fixed:
			a.add(x, scale<<(y.bits&63), depth, indices)
			return
		case name == "mul" && y.class == fixed:
			a.add(x, scale*y.bits, depth, indices)
			return
		}
	}
	n := numberOf(s)
	if i := a.find(n); i >= 0 {
		a.terms[i].scale += scale
	} else {
		a.terms = append(a.terms, term{n, scale})
	}
}

func (a *address) find(n number) int {
	return slices.IndexFunc(a.terms, func(t term) bool { return t.number == n })
}

// addressOf also returns the slots that it reads: those of the terms, and then those of the bounds.
func (c *compiler) addressOf(access *ir.Access) (a *address, slots []*slot) {
	offset := c.expression(access.Offset)[0]
	var indices []*slot
	for _, bound := range access.Bounds {
		indices = append(indices, c.expression(bound.Index)[0])
	}
	for depth := deepestSum; a == nil || len(a.terms) > maxTerms; depth-- {
		a = &address{}
		a.add(offset, 1, depth, indices)
	}
	if len(a.terms) > 1 && a.terms[1].extension == whole {
		slices.Reverse(a.terms)
	}
	for _, t := range a.terms {
		slots = append(slots, t.slot)
	}
	for i, index := range indices {
		bound := subscript{number: numberOf(index), length: uint64(access.Bounds[i].Len)}
		if bound.isTerm = a.find(bound.number) >= 0 && bound.length > 0; !bound.isTerm {
			bound.number = number{slot: index}
		}
		if index.class != fixed || index.bits >= bound.length {
			a.bounds, slots = append(a.bounds, bound), append(slots, bound.slot)
		}
	}
	return a, slots
}

// alwaysPasses recognizes a probe of a known part of a variable.
func (c *compiler) alwaysPasses(access *ir.Access, a *address, size *slot) bool {
	o := access.Object
	return o != nil && sharingOf(o) != perLaunch && o.Storage != ir.Argument && !c.job.Program.Poisons &&
		len(a.terms)+len(a.bounds) == 0 && size.class == fixed && size.bits <= uint64(o.Size) &&
		a.constant <= uint64(o.Size)-size.bits && !isMisaligned(access, a.constant)
}

func isMisaligned(a *ir.Access, offset uint64) bool {
	return (offset-uint64(a.Skew))&uint64(a.Align-1) != 0
}
