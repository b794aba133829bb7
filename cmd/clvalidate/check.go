package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/diag"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clvalidate [flags] FILE...",
		Short: "Check, harden, sanitize and run OpenCL C kernels",
		Long: `Check, harden, sanitize and run OpenCL C kernels.

With no command, clvalidate checks each FILE. A folder stands for the .cl files
below it, and - for standard input.

The exit status is 0 with no error, 1 with at least one, and 2 for a wrong call
or a file that cannot be read or written.`,
		Example: `  clvalidate kernel.cl
  clvalidate -DTILE=16 -I include --std CL2.0 kernels/
  clvalidate --format sarif --report clvalidate.sarif .`,
		Args: cobra.ArbitraryArgs,
	}
	source, reporting := addSourceFlags(cmd), addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(cmd, errors.New("no FILE is given"))
		}
		paths, err := expandFolders(args)
		if err != nil {
			return err
		}
		return reporting.print(cmd, func(p *printer) error { return checkFiles(cmd, source, paths, p) })
	}
	return cmd
}

func expandFolders(args []string) (paths []string, err error) {
	for _, arg := range args {
		if info, err := os.Stat(arg); arg == "-" || err != nil || !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		below, err := kernelsBelow(arg)
		if err != nil {
			return nil, err
		}
		if len(below) == 0 {
			return nil, fmt.Errorf("there is no .cl file below %s", arg)
		}
		paths = append(paths, below...)
	}
	return paths, nil
}

// checked is the outcome for one file.
type checked struct {
	diagnostics []diag.Diagnostic
	err         error
}

// checkFiles goes on past a file that cannot be checked, so that one run shows all there is to mend.
func checkFiles(cmd *cobra.Command, source *sourceFlags, paths []string, p *printer) (status error) {
	said := map[string]bool{}
	for result := range inOrder(paths, func(path string) checked {
		in, err := source.load(cmd, path)
		if err != nil {
			return checked{err: err}
		}
		diagnostics, err := clvalidate.Check(in.name, in.text, in.options)
		return checked{diagnostics, err}
	}) {
		p.Add(result.diagnostics...)
		if result.err != nil && !said[result.err.Error()] {
			said[result.err.Error()] = true
			complain(cmd.ErrOrStderr(), result.err)
			p.Fail(result.err)
			status = errUnusable
		}
		if p.Err() != nil {
			break
		}
	}
	return status
}
