package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/internal/files/hostfs"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
	"github.com/clvalidate/clvalidate/internal/tool/config"
	"github.com/clvalidate/clvalidate/internal/tool/runflags"
	"github.com/clvalidate/clvalidate/internal/tool/suppress"
)

// executor holds the options of one call of the exec command.
type executor struct {
	cmd *cobra.Command
	// source has only the options that describe the device, and the severities.
	source    *sourceFlags
	reporting *reportFlags
	settings  channel.Settings

	log, suppressions, newSuppressions, coverage string
}

func newExecCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec [flags] [--] PROGRAM [ARGUMENT...]",
		Short: "Run a host program, and sanitize its kernels and its calls",
		Long: `Run an unmodified host program, and sanitize its kernels and its OpenCL calls.

The program and its children see one OpenCL 3.0 platform, named clvalidate. The exit
status is the program's own if that is not 0, else 1 if there was an error, else 0.
Build the program with -g, and findings name its lines.`,
		Example: `  clvalidate exec -- ./app input.dat
  clvalidate exec --data-races --leaks -- python3 -m pytest
  clvalidate exec --device nvidia --harden -- ./server
  clvalidate exec --capture cases --format sarif --report findings.sarif -- make test`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("exec takes a PROGRAM to run"))
			}
			return nil
		},
	}
	e := &executor{cmd: cmd, source: &sourceFlags{read: hostfs.Recorder{FS: disk()}}}
	e.addFlags()
	cmd.RunE = func(_ *cobra.Command, args []string) error { return e.execute(args) }
	return cmd
}

func (e *executor) addFlags() {
	flags, given := e.cmd.Flags(), &e.source.given
	flags.SortFlags = false
	flags.SetInterspersed(false)
	e.settings.AddFlags(flags)
	flags.StringToStringVar(&given.Severities, "severity", nil, "give a warning's rule a severity, as `RULE=LEVEL`: error, warning or off")
	flags.Lookup("severity").DefValue = ""
	flags.BoolVar(&given.WarningsAsErrors, "werror", false, "count warnings as errors")
	flags.StringVar(&e.suppressions, "suppressions", "", "leave out the findings that `FILE` lists")
	flags.StringVar(&e.newSuppressions, "write-suppressions", "", "list this run's findings in `FILE`, with those of --suppressions")
	flags.StringVar(&e.settings.Capture, "capture", "", "save each launch that has a new finding as a case in `DIR`")
	flags.StringVar(&e.settings.CaptureKernel, "capture-kernel", "", "save the first launches of the kernel `NAME` instead")
	addCoverageFlag(e.cmd, &e.coverage)
	config.AddTargetFlags(flags, given, "", &e.source.read)
	flags.Uint64Var(&e.settings.Run.MaxSteps, "max-steps", 0, "stop a batch of work-items after `N` steps (default no limit)")
	runflags.AddBytes(flags, &e.settings.Run.MaxMemory, "max-memory", "give the device so many `BYTES` of memory (default half of the machine's)")
	flags.StringVar(&e.log, "log", "", "write diagnostics to `FILE`, not to standard error")
	e.reporting = addReportFlags(e.cmd)
	_ = e.cmd.MarkFlagDirname("capture")
	_ = e.cmd.RegisterFlagCompletionFunc("target", cobra.FixedCompletions(target.Names(), cobra.ShellCompDirectiveDefault))
}

func (e *executor) execute(args []string) error {
	verdicts, err := e.prepare()
	if err != nil {
		return err
	}
	library, err := findLibrary()
	if err != nil {
		return err
	}
	program := exec.Command(args[0], args[1:]...)
	if _, err := exec.LookPath(args[0]); err != nil {
		return fmt.Errorf("cannot start %s: %w", args[0], withoutPath(errors.Unwrap(err)))
	}
	if err := e.openLog(); err != nil {
		return err
	}
	status := 0
	err = e.reporting.print(e.cmd, e.source, func(p *printer) error {
		verdicts.printer = p
		totals, ended, err := supervise(program, library, e.settings, verdicts.judge)
		if err != nil {
			return err
		}
		if status = ended.status; totals.Halted {
			status, ended.cause = int(errFailed), ""
		}
		verdicts.conclude(e.cmd.ErrOrStderr(), totals, ended.cause)
		if e.settings.Coverage {
			_, _ = fmt.Fprintln(e.cmd.ErrOrStderr(), "clvalidate:", p.files.addCoverage(e.coverage, totals.Coverage))
		}
		return verdicts.saveSuppressions(e.newSuppressions)
	})
	if status != 0 && (err == nil || errors.Is(err, errFailed)) {
		return exitStatus(status)
	}
	return err
}

// prepare judges the options, and completes the settings.
func (e *executor) prepare() (v *verdicts, err error) {
	given, s := e.source.given, &e.settings
	switch _, err := clvalidate.Check("", nil, given); {
	case err != nil:
		return nil, err
	case len(given.Targets) > 1:
		return nil, usageError(e.cmd, errors.New("the platform has one device, so exec takes one --target"))
	case s.CaptureKernel != "" && s.Capture == "":
		return nil, usageError(e.cmd, errors.New("--capture-kernel needs --capture DIR"))
	case e.coverage != "" && s.Device != "":
		return nil, usageError(e.cmd, errors.New("a device cannot give coverage; only the embedded engine can"))
	case len(given.Targets) == 1:
		s.Target = given.Targets[0]
	}
	v = &verdicts{severities: given.Severities, warningsAreErrors: given.WarningsAsErrors, halts: s.Run.HaltOnError, isOnDevice: s.Device != "", hardens: s.Harden}
	if e.suppressions != "" {
		if v.suppressions, err = suppress.Load(e.suppressions); err != nil {
			return nil, err
		}
	}
	s.Enable, s.Disable, s.SubGroupSize, s.Run.Severities = given.Enable, given.Disable, given.SubGroupSize, ir.SeveritiesOf(v.levelOf)
	s.Coverage = e.coverage != ""
	if err := s.Validate(); err != nil {
		return nil, usageError(e.cmd, err)
	}
	s.Drivers = channel.Drivers(os.Getenv("OCL_ICD_VENDORS"), os.Getenv("OCL_ICD_FILENAMES"))
	s.Run.HaltOnError = v.halts && len(v.suppressions) == 0 // a kernel must run on past what is suppressed
	files := newOutputs(e.cmd, e.source)
	if err := cmp.Or(files.claimData(e.log, e.reporting.file, e.coverage), files.claim(e.newSuppressions)); err != nil {
		return nil, err
	}
	if s.Folder, err = os.Getwd(); err != nil || s.Capture == "" {
		return v, err
	}
	if !filepath.IsAbs(s.Capture) {
		s.Capture = filepath.Join(s.Folder, s.Capture)
	}
	return v, os.MkdirAll(s.Capture, 0o777)
}

// openLog sends all that the command itself prints to the log, which is written as the program runs.
func (e *executor) openLog() error {
	switch e.log {
	case "":
	case "-":
		e.cmd.SetErr(e.cmd.OutOrStdout())
	default:
		file, err := os.Create(e.log)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", e.log, withoutPath(err))
		}
		e.cmd.SetErr(file)
		if e.reporting.file == "" {
			e.cmd.SetOut(file)
		}
	}
	return nil
}
