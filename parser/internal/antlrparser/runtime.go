package antlrparser

import "github.com/antlr4-go/antlr/v4"

// These methods take the place of antlr.BaseParser's, less all that serves parse trees and listeners.

// contexts recycles rule contexts, which would otherwise be most of what a parse
// allocates. Only the calling rule reads one, so it is free once that rule has ended.
type contexts struct {
	pools [maxRules]struct {
		all  []any
		used int
	}
	// taken has the rule of each context in use, oldest first.
	taken  []uint8
	frames []frame
}

const maxRules = 64

// frame is a rule that has been entered.
type frame struct {
	caller       antlr.ParserRuleContext
	state, taken int
}

func newContext[T any](parser antlr.Parser, rule uint8) *T {
	c := &parser.(*OpenCL).contexts
	pool := &c.pools[rule]
	if pool.used == len(pool.all) {
		pool.all = append(pool.all, new(T))
	}
	context := pool.all[pool.used].(*T)
	pool.used++
	c.taken = append(c.taken, rule)
	var zero T
	*context = zero
	return context
}

// release frees all but the first count contexts.
func (c *contexts) release(count int) {
	for _, rule := range c.taken[count:] {
		c.pools[rule].used--
	}
	c.taken = c.taken[:count]
}

func (p *base) EnterRule(context antlr.ParserRuleContext, state, _ int) {
	p.frames = append(p.frames, frame{p.GetParserRuleContext(), p.GetState(), len(p.taken)})
	p.SetState(state)
	p.SetParserRuleContext(context)
}

func (p *base) ExitRule() {
	top := p.frames[len(p.frames)-1]
	p.frames = p.frames[:len(p.frames)-1]
	p.release(top.taken)
	p.SetState(top.state)
	p.SetParserRuleContext(top.caller)
}

func (p *base) EnterOuterAlt(antlr.ParserRuleContext, int) {}

func (p *OpenCL) Match(kind int) antlr.Token {
	if p.kind() != kind {
		p.fail()
	}
	return p.Consume()
}

func (p *base) Consume() antlr.Token {
	p.kind()
	read := p.current
	if read != endIfToken && read != endMemberToken {
		p.next++
	}
	p.current = nil
	return read
}
