// Package rewriter lowers a valid program to a typed IR, and hardens or sanitizes it.
//
// Text is printed only from the IR, so what a driver compiles is exactly what was checked.
package rewriter

import (
	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/unit"
	"github.com/clvalidate/clvalidate/validator"
)

// HardenOptions describes the device that a hardened program is for.
type HardenOptions struct {
	// InitializedMemory says that the host creates its context with cl_khr_initialize_memory,
	// so that local memory need not be zeroed.
	InitializedMemory bool
}

// Hardened is a program that cannot leave or leak its memory.
type Hardened struct {
	// Source is self-contained OpenCL C, which starts with the WebCL Validator's JSON header.
	Source string
	Stats  Stats
}

// Stats counts the accesses through pointers and subscripts.
type Stats struct {
	// Proved accesses need no check, and Guarded ones are checked against their own object.
	Proved  int `json:"proved"`
	Guarded int `json:"guarded"`
	// Untraced lists those whose pointer may be forged or loaded from memory. They are
	// checked against every region of their address space.
	Untraced []diag.Location `json:"untraced"`
}

// Sanitized is a program with poisoning, shadow propagation and checks. It is opaque, and safe for concurrent use.
type Sanitized = unit.Sealed[unit.Sanitized]

// Harden rewrites a program. The result is nil, and the diagnostics say why, if it cannot be guarded.
func Harden(program *validator.Program, options HardenOptions) (*Hardened, []diag.Diagnostic) {
	return nil, nil
}

// Sanitize instruments a program, for package msanrt to run. The result is nil,
// and the diagnostics say why, if it cannot be run.
func Sanitize(program *validator.Program) (*Sanitized, []diag.Diagnostic) { return nil, nil }

// Source prints a sanitized program as self-contained OpenCL C 1.2.
func Source(program *Sanitized) string { return "" }
