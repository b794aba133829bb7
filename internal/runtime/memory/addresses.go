package memory

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"sort"
	"sync"
	"unsafe"
	"weak"
)

// A pointer into global memory is an address that means the same in every launch. Shared virtual memory has its
// real one, which the host can follow. Any other allocation has a made-up one, far from all others, so
// that a pointer which strays past its end, however it was kept, still names it and no neighbour.
const (
	// MadeUp is the lowest made-up address. They end where twice this starts.
	MadeUp = 1 << 61
	// spacing is the distance between two made-up addresses.
	spacing = 1 << 40
	// Nearby is how far a pointer may stray from memory that has neighbours, and still name it.
	Nearby = 1 << 24
)

var addresses struct {
	sync.RWMutex
	// madeUp is keyed by address, and does not keep an allocation alive. It is swept when it has sweepAt entries.
	madeUp  map[uint64]weak.Pointer[Allocation]
	last    uint64
	sweepAt int
	// shared is sorted by address.
	shared []*Allocation
}

func addressOf(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

// NewShared is New for shared virtual memory: kernels see it at its real address, until Release.
// No other may start where it ends, since a pointer past the end would name that one.
func NewShared(data []byte) *Allocation {
	a := New(data)
	a.address.Store(addressOf(data))
	addresses.Lock()
	defer addresses.Unlock()
	at, _ := findShared(addressOf(data))
	addresses.shared = slices.Insert(addresses.shared, at, a)
	return a
}

func findShared(address uint64) (at int, found bool) {
	return slices.BinarySearchFunc(addresses.shared, address, func(a *Allocation, address uint64) int { return cmp.Compare(a.address.Load(), address) })
}

// Release must come before the bytes are freed. Pointers into them then name nothing.
func (a *Allocation) Release() {
	address := a.address.Load()
	if address == 0 {
		return
	}
	addresses.Lock()
	defer addresses.Unlock()
	delete(addresses.madeUp, address)
	if at, found := findShared(address); found {
		addresses.shared = slices.Delete(addresses.shared, at, at+1)
	}
}

// Address returns that of the view's first byte, as kernels see it.
func (v View) Address() uint64 {
	if v.address.Load() == 0 {
		v.makeUpAddress()
	}
	return v.address.Load() + uint64(v.Offset)
}

func (a *Allocation) makeUpAddress() {
	t := &addresses
	t.Lock()
	defer t.Unlock()
	if t.madeUp == nil {
		t.madeUp = map[uint64]weak.Pointer[Allocation]{}
	} else if len(t.madeUp) >= t.sweepAt {
		maps.DeleteFunc(t.madeUp, func(_ uint64, p weak.Pointer[Allocation]) bool { return p.Value() == nil })
		t.sweepAt = 2*len(t.madeUp) + 64
	}
	for a.address.Load() == 0 {
		t.last = t.last%(MadeUp-spacing) + spacing
		if address := MadeUp + t.last; t.madeUp[address].Value() == nil {
			t.madeUp[address] = weak.Make(a)
			a.address.Store(address)
		}
	}
}

// At returns the allocation that an address lies in or near, or nil, and how far it is from its start.
func At(address uint64) (*Allocation, int64) {
	addresses.RLock()
	defer addresses.RUnlock()
	if address >= MadeUp {
		start := (address + spacing/2) &^ (spacing - 1)
		if a := addresses.madeUp[start].Value(); a != nil {
			whole := a.Whole().Current()
			return whole.Allocation, whole.Offset + int64(address-start)
		}
		return nil, 0
	}
	a, isFound := Nearest(addresses.shared, address, func(a *Allocation) (uint64, int) { return a.address.Load(), len(a.Data) })
	if !isFound {
		return nil, 0
	}
	return a, int64(address - a.address.Load())
}

// Nearest finds what an address lies in or near, among things that are sorted by their start.
func Nearest[T any](sorted []T, address uint64, extent func(T) (start uint64, size int)) (nearest T, isFound bool) {
	after := sort.Search(len(sorted), func(i int) bool {
		start, _ := extent(sorted[i])
		return start > address
	})
	least := int64(Nearby)
	for _, candidate := range sorted[max(after-1, 0):min(after+1, len(sorted))] {
		if start, size := extent(candidate); distance(int64(address-start), size) < least {
			nearest, isFound, least = candidate, true, distance(int64(address-start), size)
		}
	}
	return nearest, isFound
}

// IsNear reports whether an offset lies in so many bytes, or near them.
func IsNear(offset int64, size int) bool { return distance(offset, size) < Nearby }

func distance(offset int64, size int) int64 {
	if offset < 0 {
		return -(offset + 1)
	}
	return offset - int64(size)
}

// Words yields the offset and the value of each place in data that could hold a pointer.
func Words(data []byte) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for offset := 0; offset+8 <= len(data); offset += 8 {
			if !yield(offset, binary.LittleEndian.Uint64(data[offset:])) {
				return
			}
		}
	}
}
