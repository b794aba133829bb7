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

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/tool/collector"
	"github.com/clvalidate/clvalidate/internal/tool/console"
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
	collector.Tune()
	os.Exit(execute(context.Background(), os.Args[1:]))
}

func execute(ctx context.Context, args []string) int {
	stdout := &watchedFile{file: os.Stdout}
	root := newRoot(stdout)
	root.SetArgs(respell(root, args))
	err := root.ExecuteContext(ctx)
	if failure := outputFailure(stdout); failure != nil {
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

func newRoot(stdout io.Writer) *cobra.Command {
	root := newCheckCommand()
	root.Use, root.Short = "clvalidate [flags] FILE...", "Check, harden, sanitize and run OpenCL C kernels"
	root.Long = root.Short + ".\n\nWith no command, it does what check does:\n\n" + root.Long
	root.SetOut(stdout)
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCheckCommand(),
		newLayoutCommand(),
		newRewriteCommand(),
		newExplainCommand(),
		newLSPCommand(),
		newDAPCommand(),
		newRunner().cmd,
		newTestCommand(),
		newExecCommand(),
		newDevicesCommand(),
	)
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics has Cobra's own commands fail on a word that they do not know.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, rest, _ := root.Find(args); len(rest) > 0 {
					return usageError(root, fmt.Errorf("there is no command %q", rest[0]))
				}
				return nil
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(*cobra.Command, []string) error {
				return usageError(cmd, errors.New("completion takes bash, zsh, fish or powershell"))
			}
		}
	}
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
	_, _ = fmt.Fprintln(out, "clvalidate:", console.EscapeCommands(source.Printable(err.Error())))
}
