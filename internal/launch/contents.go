package launch

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
)

// array is elements in a row, with the extents that they are shown and saved in, fastest axis first.
type array struct {
	element
	extents []uint64
	data    []byte
}

func (a *array) length() int { return len(a.data) / a.size }

func (a *array) allocate(memory *budget) error {
	bytes := job.Product(job.Product(a.extents...), uint64(a.size))
	if err := memory.take(bytes); err != nil {
		return err
	}
	a.data = make([]byte, bytes)
	return nil
}

// generate makes the contents that a recipe spells out, which are zeros if it has no source.
func (a *array) generate(r recipe, memory *budget) error {
	a.extents = r.extents
	if r.source == "values" {
		if err := a.fitTo(strings.Count(r.detail, ",") + 1); err != nil {
			return err
		}
	}
	if a.extents == nil {
		return errors.New("the length is missing")
	}
	if err := a.allocate(memory); err != nil {
		return err
	}
	switch r.source {
	case "fill":
		return a.fill(a.data, a.size, r.detail)
	case "values":
		rest := r.detail
		return a.set(func(kind types.Kind) (uint64, error) {
			var word string
			word, rest, _ = strings.Cut(rest, ",")
			return parseNumber(word, kind)
		})
	case "range":
		return a.setEach(r.detail, rangeOf)
	case "random":
		return a.setEach(r.detail, func(words []string, kind types.Kind) (sequence, error) { return randomOf(words, kind, r.seed) })
	}
	return nil
}

// fitTo checks the extents against a count of scalars, or takes them from it.
func (a *array) fitTo(count int) error {
	each := len(a.scalars)
	if a.extents == nil && count%each != 0 {
		return fmt.Errorf("each %s takes %d numbers, but there are %d", a.Resolved(), each, count)
	} else if a.extents == nil {
		a.extents = []uint64{uint64(count / each)}
	}
	if wanted := job.Product(job.Product(a.extents...), uint64(each)); wanted != uint64(count) {
		return fmt.Errorf("%s of %s take %d numbers, but there are %d", spellExtents(a.extents), a.Resolved(), wanted, count)
	}
	return nil
}

// set gives each scalar in turn the next number.
func (a *array) set(next func(types.Kind) (uint64, error)) error {
	for at := 0; at < len(a.data); at += a.size {
		for _, s := range a.scalars {
			number, err := next(s.kind)
			if err != nil {
				return err
			}
			s.store(a.data[at:], number)
		}
	}
	return nil
}

// sequence gives the number for the scalar with an index, counted over the whole array.
// Expected outputs depend on these numbers, so they must be the same on every machine and
// in every release. The conversions around products keep a compiler from fusing them.
type sequence func(index uint64) uint64

// setEach reads the listed bounds once for each kind of scalar, and fills the array.
func (a *array) setEach(list string, sequenceOf func([]string, types.Kind) (sequence, error)) (err error) {
	var words []string
	if list != "" {
		words = strings.Split(list, ",")
	}
	var sequences [types.Double + 1]sequence
	for _, s := range a.scalars {
		if sequences[s.kind] == nil {
			if sequences[s.kind], err = sequenceOf(words, s.kind); err != nil {
				return err
			}
		}
	}
	var count uint64
	return a.set(func(kind types.Kind) (uint64, error) {
		count++
		return sequences[kind](count - 1), nil
	})
}

func rangeOf(words []string, kind types.Kind) (sequence, error) {
	if len(words) > 2 {
		return nil, errors.New("range takes START or START,STEP")
	}
	words = append(words[:len(words):len(words)], []string{"0", "1"}[len(words):]...)
	if kind.IsFloat() {
		start, step, err := parsePair(words, types.Double, types.Double)
		first, stride := math.Float64frombits(start), math.Float64frombits(step)
		return func(i uint64) uint64 { return numeric.FromFloat64(first+float64(float64(i)*stride), kind) }, err
	}
	start, step, err := parsePair(words, kind, types.Long)
	if kind == types.Bool {
		return func(i uint64) uint64 { return (start + i*step) & 1 }, err
	}
	return func(i uint64) uint64 { return start + i*step }, err
}

func randomOf(words []string, kind types.Kind, seed uint64) (sequence, error) {
	switch {
	case words == nil && (kind.IsFloat() || kind == types.Bool):
		words = []string{"0", "1"}
	case words == nil:
		words = []string{"0", "99"}
	case len(words) != 2:
		return nil, errors.New("random takes LOW,HIGH")
	}
	low, high, err := parsePair(words, kind, kind)
	if err != nil {
		return nil, err
	}
	least, span := valueOf(low, kind), valueOf(high, kind)-valueOf(low, kind)
	if !(span >= 0 && span <= math.MaxFloat64) || kind.IsInteger() && less(high, low, kind) {
		return nil, errors.New("random takes finite LOW,HIGH, the smaller first")
	}
	if kind.IsFloat() {
		return func(i uint64) uint64 {
			return numeric.FromFloat64(least+float64(span*(float64(splitMix(seed, i)>>11)*0x1p-53)), kind)
		}, nil
	}
	return func(i uint64) uint64 {
		offset := splitMix(seed, i)
		if count := high - low + 1; count != 0 {
			offset, _ = bits.Mul64(offset, count)
		}
		return low + offset
	}, nil
}

func less(a, b uint64, kind types.Kind) bool {
	if kind.IsSigned() {
		return int64(a) < int64(b)
	}
	return a < b
}

func parsePair(words []string, firstKind, secondKind types.Kind) (first, second uint64, err error) {
	if first, err = parseNumber(words[0], firstKind); err == nil {
		second, err = parseNumber(words[1], secondKind)
	}
	return first, second, err
}

// splitMix returns one output of the SplitMix64 generator.
func splitMix(seed, index uint64) uint64 {
	z := seed + (index+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
