package capture

import (
	"slices"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
)

// inspectable is a loaded program whose memory is in this process.
type inspectable interface {
	// Variable returns the memory of a program-scope variable, or nil if no launch has used it yet.
	Variable(*ast.Symbol) *memory.Allocation
	// FollowsPointers reports whether a kernel makes pointers from integers or from memory.
	FollowsPointers(*build.Kernel) bool
}

// block is bytes that a case keeps in one file: a variable, what a stored pointer leads to, or the buffers that overlap.
type block struct {
	storage core.Storage
	core.Span
	// option is the launch option that gives the name its bytes.
	name, option string
	isSaved      bool
	// address is 0 unless a stored pointer leads here.
	address uint64
}

func wholeBlock(a *memory.Allocation) *block {
	return &block{storage: core.HostStorage{Allocation: a}, Span: core.Span{End: int64(len(a.Data))}}
}

func blockOf(m *core.Memory) *block {
	return &block{storage: m.Storage(), Span: core.Span{Start: m.Offset, End: m.Offset + m.Size}}
}

func (b *block) overlaps(other *block) bool {
	return b.storage == other.storage && max(b.Start, other.Start) < min(b.End, other.End)
}

// addBlock joins a block with those that it overlaps.
func (c *savedCase) addBlock(b *block) {
	c.blocks = append(slices.DeleteFunc(c.blocks, func(other *block) bool {
		if !b.overlaps(other) {
			return false
		}
		b.Start, b.End, b.name, b.option = min(b.Start, other.Start), max(b.End, other.End), other.name, other.option
		return true
	}), b)
}

// findBlocks lists all that the launch can reach, but for images.
func (c *savedCase) findBlocks(loaded core.Loaded) {
	for _, arg := range c.Args {
		if arg.Memory != nil && arg.Memory.Image == nil {
			c.addBlock(blockOf(arg.Memory))
		}
	}
	program, isInspectable := loaded.(inspectable)
	if !isInspectable {
		if c.Program.GlobalVariables > 0 {
			c.remarks = append(c.remarks, "Program-scope variables start afresh here, since a device had them.")
		}
		return
	}
	names, variables := launch.Variables(unit.Open(c.Program.Program).Program)
	for i, v := range variables {
		if a := program.Variable(v); a != nil && len(a.Data) > 0 {
			b := wholeBlock(a)
			b.name, b.option = names[i], "variable"
			c.addBlock(b)
		}
	}
	if program.FollowsPointers(c.Kernel) {
		c.followPointers()
	}
}

// followPointers takes each aligned word that points into an allocation, or near it, for a pointer.
func (c *savedCase) followPointers() {
	var unread [][]byte
	for _, b := range c.blocks {
		unread = append(unread, b.storage.(core.HostStorage).Data[b.Start:b.End])
	}
	for _, arg := range c.Args {
		unread = append(unread, arg.Value)
	}
	reached := map[*memory.Allocation]bool{nil: true}
	for ; len(unread) > 0; unread = unread[1:] {
		for _, word := range memory.Words(unread[0]) {
			if a, offset := memory.At(word); !reached[a] && memory.IsNear(offset, len(a.Data)) {
				b := wholeBlock(a)
				reached[a], b.address, unread = true, word-uint64(offset), append(unread, a.Data)
				c.addBlock(b)
			}
		}
	}
}
