// Package hostfs gives the compiler the machine's own files, as a C compiler sees them.
//
// Unlike a strict fs.FS it takes absolute paths and paths that start with "..",
// since #include and -I may name either.
package hostfs

import (
	"io/fs"
	"os"
	"path/filepath"
)

// FS opens paths relative to the working directory.
type FS struct{}

// Open opens a slash-separated path.
func (FS) Open(name string) (fs.File, error) {
	file, err := os.Open(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}
