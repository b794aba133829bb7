package launch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/msanrt"
)

// subBuffer is a part of another buffer, with which it shares bytes and their state.
type subBuffer struct {
	parent, own *msanrt.Buffer
	from, to    int
}

// newSubBuffer reads the words that follow same=NAME.
func (b *binder) newSubBuffer(step *Step, param *ast.Symbol, parent *Named, words string) (*Named, error) {
	if parent.image != nil {
		return nil, errors.New("an image has no parts")
	}
	own := &msanrt.Buffer{ReadOnly: parent.buffer.ReadOnly, WriteOnly: parent.buffer.WriteOnly}
	offsets := map[string]int{"from": 0, "to": len(parent.data), "at": 0}
	for word := range strings.SplitSeq(words, ":") {
		key, value, _ := strings.Cut(word, "=")
		offset, err := strconv.Atoi(value)
		switch _, isOffset := offsets[key]; {
		case word == "ro" || word == "wo":
			own.ReadOnly, own.WriteOnly = word == "ro", word == "wo"
		case !isOffset:
			return nil, fmt.Errorf("%s is no known word after same=%s", quote(word), choices(key, []string{"from", "to", "at", "ro", "wo"}))
		case err != nil || offset < 0:
			return nil, fmt.Errorf("%s takes a number of bytes, as in %[1]s=64", key)
		default:
			offsets[key] = offset
		}
	}
	from, to, at := offsets["from"], offsets["to"], offsets["at"]
	if from >= to || to > len(parent.data) || at > to-from {
		return nil, fmt.Errorf("from=%d:to=%d:at=%d is no part of '%s', which has %d bytes", from, to, at, parent.Name, len(parent.data))
	}
	own.Data = parent.data[from:to:to]
	b.subBuffers = append(b.subBuffers, subBuffer{parent.buffer, own, from, to})
	if at != 0 {
		step.before = append(step.before, func(p *msanrt.Program) { unit.Open(p).PointInto(own, int64(at)) })
	}
	e, err := elementOf(pointee(param))
	if err != nil || len(own.Data)%e.size != 0 {
		e, err = elementOf(types.Of(types.UChar))
	}
	return &Named{Name: param.Name, array: array{e, []uint64{uint64(len(own.Data) / e.size)}, own.Data}, buffer: own}, err
}

func (b *binder) isSubBuffer(n *Named) bool {
	return slices.ContainsFunc(b.subBuffers, func(s subBuffer) bool { return s.own == n.buffer })
}

// sliceSubBuffers comes after --unset, since a slice starts with the state that its parent has by then.
func (b *binder) sliceSubBuffers() {
	for _, s := range b.subBuffers {
		slice := s.parent.Slice(s.from, s.to)
		slice.ReadOnly, slice.WriteOnly = s.own.ReadOnly, s.own.WriteOnly
		*s.own = *slice
	}
	b.subBuffers = nil
}
