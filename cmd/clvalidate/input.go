package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/parser"
)

const stdinName = "<stdin>"

// input is a program, ready to give to the API.
type input struct {
	name    string
	text    []byte
	options clvalidate.Options
}

// load reads the kernel file at path, or standard input for "-", and finds its options.
func (s *sourceFlags) load(cmd *cobra.Command, path string) (input, error) {
	options, err := s.options(path)
	if err != nil {
		return input{}, err
	}
	name, from := stdinName, cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return input{}, unreadable(path, err)
		}
		defer func() { _ = file.Close() }()
		name, from = path, file
	}
	// One byte past the limit is enough for the parser to refuse an endless file.
	text, err := io.ReadAll(io.LimitReader(from, parser.MaxFileSize+1))
	if err != nil {
		return input{}, unreadable(name, err)
	}
	return input{name, text, options}, nil
}

// unreadable words the error for a file that cannot be read.
func unreadable(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, withoutPath(err))
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// kernelsBelow returns the .cl files below a folder in lexical order, leaving out what is hidden:
// editors and macOS keep files such as .#a.cl and ._a.cl beside a.cl.
func kernelsBelow(folder string) (paths []string, err error) {
	// The separator makes the walk enter a folder that is named by a symbolic link.
	root := folder + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(path, err)
		case path != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case !entry.IsDir() && filepath.Ext(path) == ".cl":
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}
