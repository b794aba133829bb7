// Package clvalidate checks, hardens, sanitizes and runs OpenCL C kernels.
//
// Each function takes a program's name and source, and returns diagnostics that are
// located in that source. A fault in the program is always a diagnostic; the error
// result is for a call that makes no sense, such as an unknown language version.
// Headers come only from Options.Files, so that untrusted source can read nothing else.
//
// Every function is safe to call from many goroutines at once. Work-groups run on goroutines
// too, so a kernel whose groups race on a buffer also trips Go's race detector.
//
// The stages are the packages parser, validator, rewriter and msanrt.
package clvalidate
