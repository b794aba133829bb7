// Command generate runs the pinned ANTLR tool on a grammar and tidies the parser that it writes.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const antlrVersion = "4.13.2"

// ANTLR ends each rule with an unreachable goto that keeps its label in use; go vet rejects that.
var unreachableGoto = regexp.MustCompile(`(?s)\nerrorExit:\n(.*?)\tgoto errorExit // Trick[^\n]*\n`)

func main() {
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func generate(grammar, output string) error {
	scratch, err := os.MkdirTemp("", "antlr")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	tool := exec.Command("antlr4", "-Dlanguage=Go", "-Werror", "-no-listener", "-no-visitor",
		"-package", filepath.Base(filepath.Dir(output)), "-o", scratch, grammar)
	tool.Stderr = os.Stderr
	if err := tool.Run(); err != nil {
		return fmt.Errorf("running ANTLR %s: %w", antlrVersion, err)
	}
	code, err := os.ReadFile(filepath.Join(scratch, strings.ToLower(strings.TrimSuffix(grammar, ".g4"))+"_parser.go"))
	if err != nil {
		return err
	}
	if !bytes.Contains(code, []byte("by ANTLR "+antlrVersion+".")) {
		return fmt.Errorf("antlr4 is not version %s", antlrVersion)
	}
	if bytes.Contains(code, []byte("AdaptivePredict")) {
		return errors.New("the grammar has a choice that one token does not decide")
	}
	code, err = format.Source(unreachableGoto.ReplaceAll(code, []byte("\n\tgoto errorExit\nerrorExit:\n$1")))
	if err != nil {
		return err
	}
	return os.WriteFile(output, code, 0o644)
}
