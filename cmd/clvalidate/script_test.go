package main

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this program on PATH as clvalidate, for every test of the package.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"clvalidate": main})
}

// TestScripts runs testdata/script/*.txtar. Beside testscript's own commands, a script has
//
//	status N PROGRAM ARG...   runs a program, which must exit with status N
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus},
	})
}

func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	status, err := statusOf(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("the program panicked")
	}
}

// statusOf returns the exit status behind a command's error, or the error if it never ran.
func statusOf(err error) (int, error) {
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return exit.ExitCode(), nil
	}
	return 0, err
}
