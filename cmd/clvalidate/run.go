package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/internal/runflags"
	"github.com/clvalidate/clvalidate/internal/simfile"
	"github.com/clvalidate/clvalidate/msanrt"
	"github.com/clvalidate/clvalidate/rewriter"
)

// errInterrupted is the status that a shell gives a command that Ctrl-C has ended.
const errInterrupted exitStatus = 130

// runner holds the options of one call of the run command.
type runner struct {
	cmd    *cobra.Command
	source *sourceFlags
	how    msanrt.Options
}

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] FILE",
		Short: "Run a kernel, and report its faults",
		Args:  oneArgument("FILE"),
	}
	r := &runner{cmd: cmd, source: addSourceFlags(cmd)}
	flags := cmd.Flags()
	addDeviceFlag(cmd, &r.how)
	runflags.Add(flags, &r.how)
	runflags.AddDuration(flags, &r.how.Timeout, "timeout", "give up after this much `TIME`, such as 30s (default 1m for a launch on a device, else none)")
	flags.BoolVar(&r.how.WarmUp, "time", false, "print the time of the launch alone")
	flags.Func("trace-shadow", "print the shadow operations of the work-item with the global `ID` X[,Y[,Z]]", r.trace)
	reporting := addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return reporting.print(cmd, func(p *printer) error {
			err := r.runSim(args[0], p)
			if fault, located := errors.AsType[*simfile.Error](err); located {
				p.Add(fault.Diagnostic())
				return errUnusable
			}
			return err
		})
	}
	return cmd
}

func addDeviceFlag(cmd *cobra.Command, how *msanrt.Options) {
	cmd.Flags().Func("device", "run on the OpenCL device whose platform or device name contains `NAME`", func(name string) error {
		if how.Device = name; name == "" {
			return errors.New("give part of a name that 'clvalidate devices' lists")
		}
		return nil
	})
}

func (r *runner) trace(id string) (err error) {
	r.how.Trace, r.how.TraceItem = r.cmd.ErrOrStderr(), [3]uint64{}
	for axis, word := range strings.SplitN(id, ",", len(r.how.TraceItem)) {
		if r.how.TraceItem[axis], err = strconv.ParseUint(word, 10, 64); err != nil {
			return errors.New("give one to three whole numbers, such as 5 or 5,0,2")
		}
	}
	return nil
}

func (r *runner) runSim(path string, p *printer) error {
	file, sourcePath, err := simfile.Load(path)
	if _, isPath := errors.AsType[*fs.PathError](err); isPath {
		return unreadable(path, err)
	} else if err != nil {
		return err
	}
	in, err := r.source.load(r.cmd, sourcePath)
	if err != nil {
		return err
	}
	program, diagnostics, err := clvalidate.Sanitize(in.name, in.text, in.options)
	p.Add(diagnostics...)
	if program == nil {
		return err
	}
	plan, err := launch.FromSim(file, launch.Tree(program), r.how.MaxMemory)
	if err != nil {
		return err
	}
	_, err = r.run(plan, program, p)
	return err
}

// run runs a plan and reports its findings.
func (r *runner) run(plan *launch.Plan, program *rewriter.Sanitized, p *printer) (*launch.Report, error) {
	ctx, stop := interruptible(r.cmd.Context())
	defer stop()
	if r.how.Timeout > 0 && r.how.Device == "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.how.Timeout)
		defer cancel()
	}
	stderr := r.cmd.ErrOrStderr()
	bar := newProgressBar(stderr, "work-groups")
	if bar.out != nil && r.how.Trace == nil {
		r.how.Progress = bar.update
	}
	report, err := plan.Run(ctx, program, r.how, clearing{bar, p.output})
	bar.clear()
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		complain(stderr, errors.New("interrupted"))
		return nil, errInterrupted
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("the run did not finish within the --timeout of %v", r.how.Timeout)
	case err != nil:
		return nil, err
	}
	p.AddFindings(report.Findings...)
	p.Set("checked", append([]string{}, report.Checked...))
	p.Set("unchecked", append([]string{}, report.Unchecked...))
	if r.how.WarmUp {
		_, _ = fmt.Fprintf(stderr, "kernel time: %.6f s\n", report.KernelTime.Seconds())
	}
	if len(report.Findings) == 0 {
		_, _ = fmt.Fprintln(stderr, cleanRunLine(&report.Result, r.how))
	}
	return report, nil
}

// interruptible returns a context that the first Ctrl-C cancels. A second one ends the process.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// cleanRunLine says what a run with no findings does and does not show.
func cleanRunLine(result *msanrt.Result, how msanrt.Options) string {
	line := "no findings"
	if how.Quick {
		line += " in the first and the last work-group"
	}
	line += "; checked: " + strings.Join(result.Checked, ", ")
	if len(result.Unchecked) > 0 {
		line += "; not checked: " + strings.Join(result.Unchecked, ", ")
	}
	return line
}
