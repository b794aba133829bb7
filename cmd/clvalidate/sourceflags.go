package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/internal/hostfs"
)

// sourceFlags holds the options that say what a program means and how strictly to judge it.
type sourceFlags struct {
	given        clvalidate.Options
	buildOptions []string
}

// addSourceFlags gives a command -D, -I, --std and their like.
func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	s := &sourceFlags{}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.FuncP("define", "D", "define a macro, as `NAME[=VALUE]`", s.define)
	flags.StringArrayVarP(&s.given.Undefines, "undefine", "U", nil, "undefine the macro `NAME`")
	flags.StringArrayVarP(&s.given.IncludeDirs, "include-dir", "I", nil, "search `DIR` for headers")
	flags.StringArrayVar(&s.given.Includes, "include", nil, "read `FILE` before the program")
	flags.StringVar(&s.given.Std, "std", "", "language `VERSION`: CL1.1, CL1.2 (default), CL2.0 or CL3.0")
	flags.StringVar(&s.given.Profile, "profile", "", "the `PROFILE` to hold kernels to: opencl (default) or webcl")
	flags.StringArrayVar(&s.buildOptions, "build-options", nil, "the `STRING` that a host would give clBuildProgram")
	flags.StringSliceVar(&s.given.Disable, "disable", nil, "treat `EXTENSION` as absent")
	flags.BoolVar(&s.given.WarningsAsErrors, "werror", false, "count warnings as errors")
	flags.BoolVarP(&s.given.NoWarnings, "no-warnings", "w", false, "print no warnings")
	return s
}

// define records a -D. It cancels an earlier -U, which would otherwise apply after it.
func (s *sourceFlags) define(definition string) error {
	s.given.Defines = append(s.given.Defines, definition)
	name := definition[:strings.IndexAny(definition+"=", "=(")]
	s.given.Undefines = slices.DeleteFunc(s.given.Undefines, func(undefined string) bool { return undefined == name })
	return nil
}

// options returns the options for the kernel file at path. It is safe for concurrent use.
func (s *sourceFlags) options(_ string) (clvalidate.Options, error) {
	options := s.given
	options.BuildOptions = strings.Join(s.buildOptions, " ")
	options.Files = hostfs.FS{}
	return options, nil
}
