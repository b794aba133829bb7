// Package grammar holds the ANTLR grammar of OpenCL C, and no code.
//
// The parser generated from it is committed, so building needs only Go. After a
// change, run `go generate ./grammar` with the ANTLR 4.13.2 tool on PATH as antlr4.
package grammar

//go:generate go run ./internal/generate OpenCL.g4 ../parser/internal/antlrparser/generated.go
