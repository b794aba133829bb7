package api

import (
	"bytes"
	"math"
	"slices"
	"unsafe"

	"github.com/clvalidate/clvalidate/icd/internal/info"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

const (
	// lowestAddress is where the Go runtime starts to take a number for a pointer.
	lowestAddress = 4096
	// maxBytes is more than any address space has, and leaves room to add sizes without overflow.
	maxBytes = 1 << 56
	// maxCopied bounds a source, a binary or an argument, since Go ends the process if it cannot allocate.
	maxCopied = 1 << 30
)

// pointer is the address of a T, or of several, in the host's memory.
type pointer[T any] uintptr

// slice returns the host's own memory.
func (p pointer[T]) slice(count uint64) []T {
	if count == 0 {
		return nil
	}
	var element T
	if p < lowestAddress || count > maxBytes/uint64(unsafe.Sizeof(element)) || uint64(p) > math.MaxInt64 {
		fail(cl.InvalidValue, "the program cannot have %d elements at the address %#x", count, uintptr(p))
	}
	return unsafe.Slice(*(**T)(unsafe.Pointer(&p)), count)
}

func (p pointer[T]) get() T { return p.slice(1)[0] }

func (p pointer[T]) setIfGiven(value T) {
	if p != 0 {
		p.slice(1)[0] = value
	}
}

func (p pointer[T]) at(index int) pointer[T] {
	var element T
	return p + pointer[T](uintptr(index)*unsafe.Sizeof(element))
}

// cloned copies some bytes, whose count may be garbage.
func cloned(p pointer[byte], size uint64) []byte {
	need(size <= maxCopied, cl.OutOfHostMemory, "a size is %d, and the platform copies at most %d bytes", size, maxCopied)
	return bytes.Clone(p.slice(size))
}

// text copies a string that ends in a zero. A null pointer gives "".
func text(p pointer[byte]) string {
	length := 0
	for p != 0 && p.at(length).get() != 0 {
		length++
	}
	return string(p.slice(uint64(length)))
}

// list is a count followed by a pointer to that many elements.
type list[T any] struct {
	Count    uint32
	Elements pointer[T]
}

func (l list[T]) optional(name string, status cl.Status) []T {
	if (l.Count == 0) != (l.Elements == 0) {
		fail(status, "%s is %#x, and its count is %d", name, uintptr(l.Elements), l.Count)
	}
	return l.Elements.slice(uint64(l.Count))
}

func (l list[T]) required(name string) []T {
	need(l.Count > 0, cl.InvalidValue, "%s has a count of 0", name)
	return l.optional(name, cl.InvalidValue)
}

// listing is where a call puts a list, and its length.
type listing[T any] struct {
	Room     uint32
	Elements pointer[T]
	Count    pointer[uint32]
}

// give writes as many elements as there is room for.
func (l listing[T]) give(elements ...T) {
	if l.Elements != 0 {
		need(l.Room > 0, cl.InvalidValue, "num_entries is 0, and the list is not null")
		copy(l.Elements.slice(uint64(min(int(l.Room), len(elements)))), elements)
	}
	l.Count.setIfGiven(uint32(len(elements)))
}

// answer is where a query's value goes.
type answer struct {
	Room  uint64
	Value pointer[byte]
	Size  pointer[uint64]
}

func (a answer) giveBytes(value []byte) {
	if a.Value != 0 {
		need(a.Room >= uint64(len(value)), cl.InvalidValue, "param_value_size is %d, and the answer has %d bytes", a.Room, len(value))
		copy(a.Value.slice(uint64(len(value))), value)
	}
	a.Size.setIfGiven(uint64(len(value)))
}

// give takes what info.Encode does, or nil for a query that is not supported.
func (a answer) give(value any) {
	if value == nil {
		decline(cl.InvalidValue)
	}
	a.giveBytes(info.Encode(value))
}

func (a answer) giveFrom(answers info.Answers, query uint32) {
	value, known := answers[query]
	if !known {
		decline(cl.InvalidValue)
	}
	a.giveBytes(value)
}

// properties reads pairs of a name and a value, up to a zero. It returns them by name, and as
// the host gave them. A name that is repeated, or not among those allowed, fails with status.
func properties(p pointer[uint64], status cl.Status, allowed ...uint64) (values map[uint64]uint64, given []uint64) {
	if p == 0 {
		return nil, nil
	}
	values = map[uint64]uint64{}
	for ; p.get() != 0; p = p.at(2) {
		name, value := p.get(), p.at(1).get()
		_, isRepeated := values[name]
		need(slices.Contains(allowed, name), status, "the property %#x is not supported", name)
		need(!isRepeated, status, "the property %#x is given twice", name)
		values[name], given = value, append(given, name, value)
	}
	return values, append(given, 0)
}
