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

// edits are made to what ANTLR writes, in order.
var edits = []struct{ pattern, replacement string }{
	// Each rule ends with an unreachable goto that keeps its label in use; go vet rejects that.
	{`(?s)\nerrorExit:\n(.*?)\tgoto errorExit // Trick[^\n]*\n`, "\n\tgoto errorExit\nerrorExit:\n$1"},
	// These calls serve only ANTLR's own recovery.
	{`\s*p\.GetErrorHandler\(\)\.Sync\(p\)\s*if p\.HasError\(\) \{\s*goto errorExit\s*\}`, ""},
	{`\s*p\.GetErrorHandler\(\)\.ReportMatch\(p\)`, ""},
	// The stream is called directly, and contexts are recycled.
	{`p\.GetTokenStream\(\)\.LA\(1\)`, "p.kind()"},
	{`(?s)(invokingState int[^\n]*\{\s*var p = )new\((\w+)\)(.*?p\.RuleIndex = (\w+))`, "${1}newContext[$2](parser, $4)$3"},
}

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
	for _, edit := range edits {
		pattern := regexp.MustCompile(edit.pattern)
		if !pattern.Match(code) {
			return fmt.Errorf("nothing that ANTLR wrote matches %s", edit.pattern)
		}
		code = pattern.ReplaceAll(code, []byte(edit.replacement))
	}
	code, err = format.Source(code)
	if err != nil {
		return err
	}
	return os.WriteFile(output, code, 0o644)
}
