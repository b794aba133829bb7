// Command clvalidate checks, hardens, sanitizes and runs OpenCL C kernels.
//
// Each command is a file with a constructor, listed in newRoot. A command takes the options
// that say what a program means from sourceFlags, and prints through reportFlags. It returns
// nil for exit status 0, errFailed for 1, and any other error for a message and status 2.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// exitStatus is the error of a command that has already said what went wrong.
type exitStatus int

const (
	errFailed   exitStatus = 1 // the kernels have errors
	errUnusable exitStatus = 2 // a wrong call, or a file that cannot be read or written
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	exitOnInterrupt()
	tuneCollector()
	os.Exit(execute(context.Background(), os.Args[1:]))
}

func execute(ctx context.Context, args []string) int {
	root := newRoot()
	root.SetArgs(respell(root, args))
	stdout := &watchedFile{file: os.Stdout}
	root.SetOut(stdout)
	err := root.ExecuteContext(ctx)
	if failure := stdout.failure(); failure != nil {
		err = failure
	}
	if err == nil {
		return 0
	}
	if status, said := errors.AsType[exitStatus](err); said {
		return int(status)
	}
	complain(os.Stderr, err)
	return int(errUnusable)
}

func newRoot() *cobra.Command {
	root := newCheckCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newLayoutCommand(),
		newRewriteCommand(),
		newExplainCommand(),
		newLSPCommand(),
		newRunCommand(),
		newTestCommand(),
		newDevicesCommand(),
	)
	return root
}

// usageError adds where to find help to the error for a wrong call.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

// oneArgument checks that a command is given exactly one argument, which help calls what.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(cmd, fmt.Errorf("%s takes one %s, but is given %d", cmd.Name(), what, len(args)))
		}
		return nil
	}
}

// complain prints an error that is not a diagnostic.
func complain(out io.Writer, err error) {
	_, _ = fmt.Fprintln(out, "clvalidate:", printable(err.Error()))
}

// printable keeps the user's text from steering the terminal. Line breaks and tabs stay.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
