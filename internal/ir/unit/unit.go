// Package unit is how a program passes from one public stage to the next.
//
// Each stage's result is sealed in a handle with no exported parts, so that the
// trees inside can change without breaking callers.
package unit

import (
	"sync"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/dialect"
	"github.com/clvalidate/clvalidate/internal/lang/layout"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/lang/xref"
)

// Sealed is an opaque handle.
type Sealed[T any] struct{ content *T }

// Seal wraps a stage's result.
func Seal[T any](content *T) *Sealed[T] { return &Sealed[T]{content} }

// Open unwraps a handle, whose type is defined as a Sealed. A nil or zero handle gives nil.
func Open[H ~struct{ content *T }, T any](handle *H) *T {
	if handle == nil {
		return nil
	}
	return Sealed[T](*handle).content
}

// Syntax is what the parser makes.
type Syntax struct {
	// Items holds the declarations and pragmas at program scope.
	Items   []*ast.Stmt
	Dialect *dialect.Dialect
	Log     *source.Log
	// WarningsAsErrors and NoWarnings come from the build options.
	WarningsAsErrors, NoWarnings bool
	// Info is set if the tree serves only to record its names there.
	Info *xref.Info

	// Typing guards the one type check, which rewrites Items in place, adds to Log and sets Typed.
	Typing sync.Once
	Typed  *ast.Program
}

// Checked is what the validator makes of a valid program.
type Checked struct {
	Program *ast.Program
	Files   *source.Set
	// Severities are those of the run-time warnings.
	Severities ir.Severities
	// Layout returns the address-space structs. It is computed on first use, since a lint does not need it.
	Layout func() []*layout.Struct
}
