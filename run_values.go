package clvalidate

import (
	"encoding/binary"
	"fmt"

	"github.com/clvalidate/clvalidate/msanrt"
)

// BufferOf returns a buffer that holds a copy of the elements.
//
// Here and in the functions below, T is a number of fixed size (int32, not int), or an array of
// such, or a struct with exported fields of such.
// Go's own padding is left out, so spell out the kernel's with fields named _,
// and give a 3-vector four elements. Any other T is a fault in the calling code, and panics.
func BufferOf[T any](elements []T) *msanrt.Buffer {
	return &msanrt.Buffer{Data: encode[T](elements, len(elements))}
}

// UninitializedBuffer returns a buffer of that many elements that nothing has written yet.
func UninitializedBuffer[T any](length int) *msanrt.Buffer {
	return &msanrt.Buffer{Data: make([]byte, length*sizeOf[T]()), Uninitialized: true}
}

// ValueOf returns an argument that is passed by value.
func ValueOf[T any](value T) msanrt.Value { return encode[T](value, 1) }

// ElementsOf returns a copy of the whole elements in the Data of a buffer or an image.
func ElementsOf[T any](data []byte) []T {
	elements := make([]T, len(data)/sizeOf[T]())
	_, _ = binary.Decode(data, binary.LittleEndian, elements) // the type and the length are known to fit
	return elements
}

func encode[T any](value any, count int) []byte {
	data := make([]byte, count*sizeOf[T]())
	_, _ = binary.Encode(data, binary.LittleEndian, value) // the type and the length are known to fit
	return data
}

func sizeOf[T any]() int {
	size := binary.Size(make([]T, 1))
	if size <= 0 {
		panic(fmt.Sprintf("clvalidate: %T has no fixed size; use a type such as int32 or [4]float32", *new(T)))
	}
	return size
}
