package job

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
)

// Statics is the constant and global variables of one instance of a program, which all of its kernels share.
// Each is made on first use. The zero value is ready, and is safe for concurrent use.
type Statics struct {
	mutex sync.Mutex
	// declared is keyed by what is the same in each kernel's lowering, and seen is a short cut.
	declared map[staticKey]*memory.Allocation
	seen     map[*ir.Object]*memory.Allocation
	// onDevice is the same variables as a device has left them, in its own layout.
	onDevice []byte
}

// staticKey is a variable, or else a literal. One use of a macro may hold several of those.
type staticKey struct {
	symbol *ast.Symbol
	pos    source.Pos
	data   string
}

// Of returns the memory of a static object.
func (s *Statics) Of(o *ir.Object) *memory.Allocation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.makeMaps()
	return s.find(o)
}

func (s *Statics) find(o *ir.Object) *memory.Allocation {
	if a := s.seen[o]; a != nil {
		return a
	}
	key := staticKey{symbol: o.Symbol}
	if o.Symbol == nil {
		key.pos, key.data = o.Pos, string(o.Data)
	}
	a := s.declared[key]
	if a == nil || o.Symbol == nil && len(o.Addresses) > 0 { // such literals may differ in their addresses alone
		a = memory.New(slices.Clone(o.Data))
		s.declared[key], s.seen[o] = a, a
		for _, address := range o.Addresses {
			binary.LittleEndian.PutUint64(a.Data[address.Offset:], s.find(address.Target).Whole().Address()+address.Addend)
		}
	}
	s.seen[o] = a
	return a
}

// OnDevice returns what KeepOnDevice was last given, or nil.
func (s *Statics) OnDevice() []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.onDevice
}

// KeepOnDevice keeps the variables for the next launch on a device.
func (s *Statics) KeepOnDevice(data []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.onDevice = slices.Clone(data)
}

// Find returns the memory of a variable, or nil if none has been made.
func (s *Statics) Find(variable *ast.Symbol) *memory.Allocation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.declared[staticKey{symbol: variable}]
}

// Replace gives a variable other memory, of the same size.
func (s *Statics) Replace(variable *ast.Symbol, a *memory.Allocation) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.makeMaps()
	clear(s.seen)
	s.declared[staticKey{symbol: variable}] = a
}

func (s *Statics) makeMaps() {
	if s.seen == nil {
		s.declared, s.seen = map[staticKey]*memory.Allocation{}, map[*ir.Object]*memory.Allocation{}
	}
}
