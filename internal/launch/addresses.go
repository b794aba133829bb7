package launch

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/msanrt"
)

// placed is a buffer with the address that it had when the launch's data was saved.
type placed struct {
	address uint64
	buffer  *msanrt.Buffer
}

// bindAddresses has the stored pointers of new memory and of values follow the buffers that --address names.
func (b *binder) bindAddresses(step *Step, options []Option) error {
	var targets []placed
	for _, option := range options {
		if option.Name != "address" {
			continue
		}
		name, value, _ := strings.Cut(option.Value, "=")
		n, err := b.find(option, name)
		if err != nil {
			return err
		}
		address, err := strconv.ParseUint(value, 0, 64)
		if err != nil || address <= memory.Nearby || n.buffer == nil {
			return option.faultf("--address takes a buffer and an address above %#x, such as --address %s=0x7f0000001000", memory.Nearby, name)
		}
		targets = append(targets, placed{address, n.buffer})
	}
	if targets == nil {
		return nil
	}
	slices.SortFunc(targets, func(a, b placed) int { return cmp.Compare(a.address, b.address) })
	fresh := b.freshBuffers()
	step.before = append(step.before, func(p *msanrt.Program) {
		for buffer := range fresh {
			relocate(p, targets, buffer.Data, buffer.Write)
		}
		for _, arg := range step.Args {
			if value, isValue := arg.(msanrt.Value); isValue {
				relocate(p, targets, value, func(offset int, word []byte) { copy(value[offset:], word) })
			}
		}
	})
	return nil
}

// freshBuffers has the bytes that no launch has had yet, each once, since a new address may be another's old one.
func (b *binder) freshBuffers() map[*msanrt.Buffer]bool {
	fresh := map[*msanrt.Buffer]bool{}
	for _, n := range b.plan.Memory {
		if n.buffer != nil && !b.isSubBuffer(n) {
			fresh[n.buffer] = true
		}
	}
	for n := range b.launched {
		delete(fresh, n.buffer)
	}
	return fresh
}

func relocate(p *msanrt.Program, targets []placed, data []byte, write func(offset int, word []byte)) {
	for offset, word := range memory.Words(data) {
		target, isFound := memory.Nearest(targets, word, func(t placed) (uint64, int) { return t.address, len(t.buffer.Data) })
		if isFound {
			write(offset, binary.LittleEndian.AppendUint64(nil, unit.Open(p).ViewOf(target.buffer).Address()+word-target.address))
		}
	}
}
