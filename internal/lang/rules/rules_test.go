package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/lang/rules"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/parser"
	"github.com/clvalidate/clvalidate/rewriter"
	"github.com/clvalidate/clvalidate/validator"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestStaticExamplesRaiseTheirRuleAlone(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Static.Source != "" {
			assert.Equal(t, []string{rule.Name}, raisedBy(t, rule.Static), rule.Name)
		}
	}
}

func TestRuntimeExamplesAreValid(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Runtime.Source != "" {
			assert.Subset(t, []string{"cast-align", "divergent-barrier"}, raisedBy(t, rule.Runtime), rule.Name)
		}
	}
}

func raisedBy(t *testing.T, example rules.Example) (names []string) {
	var options parser.Options
	var judging validator.Options
	switch flag, value, _ := strings.Cut(example.Command, " "); flag {
	case "--std":
		options.Std = value
	case "--target":
		options.Target, _ = target.Load(value, nil)
	case "--build-options":
		options.BuildOptions = value
	case "--severity":
		rule, level, _ := strings.Cut(value, "=")
		judging.Severities = map[string]string{rule: level}
	case "--profile":
		options.Profile = value
	}
	tree, err := parser.Parse("example.cl", []byte(example.Source), options)
	require.NoError(t, err)
	program, diagnostics := validator.Check(tree, judging)
	if example.Command == "rewrite" {
		_, diagnostics = rewriter.Harden(program, rewriter.HardenOptions{})
	}
	for _, d := range diagnostics {
		names = append(names, d.Rule)
	}
	return names
}

func TestLookup(t *testing.T) {
	for _, rule := range rules.All() {
		found, ok := rules.Lookup(rule.Name)
		require.True(t, ok)
		assert.Equal(t, rule, found)
		assert.Contains(t, rules.Text(rule), "\nExample, for `clvalidate ")
	}
	_, ok := rules.Lookup("cast")
	assert.False(t, ok)
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../../docs/rules.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(reference()), 0o644))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, reference(), strings.ReplaceAll(string(committed), "\r\n", "\n"), "run: go test ./internal/lang/rules -update")
}

func reference() string {
	var page strings.Builder
	page.WriteString("<!-- Generated from internal/lang/rules by `go test ./internal/lang/rules -update`. -->\n\n# Rules\n\n" +
		"Every error and warning names its rule, and `clvalidate explain RULE` prints the entry below.\n" +
		"A comment can [silence a warning or a finding](language.md#silencing-a-diagnostic) on one line.\n" +
		"The run-time examples assume one group of four work-items, and four `int`s in `out`.\n\n" +
		"| rule | severity | flags |\n| --- | --- | --- |\n")
	for _, rule := range rules.All() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
	}
	for _, rule := range rules.All() {
		fmt.Fprintf(&page, "\n## %s\n\n%s %s\n", rule.Name, rule.Summary, rule.Reason)
		for _, example := range rules.Examples(rule) {
			fmt.Fprintf(&page, "\n```c\n// %s\n%s\n```\n", rules.CommandLine(example), example.Source)
		}
	}
	return page.String()
}
