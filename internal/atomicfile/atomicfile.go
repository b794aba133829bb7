// Package atomicfile replaces files whole or not at all.
//
// The new contents go to a temporary file beside the target, which is then renamed over it.
// A device or a pipe cannot be replaced, so it is written in place.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

// writing is held, shared, for as long as a temporary file exists.
var writing sync.RWMutex

// Freeze waits for the writes under way and blocks all later ones. A process that is
// about to exit on a signal calls it, so as to leave no temporary file behind.
func Freeze() { writing.Lock() }

// Write makes data the contents of the file at path. On failure the file is as it was.
// An existing file keeps its permissions, and a symbolic link stays one.
func Write(path string, data []byte) error {
	err := write(path, data)
	if err == nil {
		return nil
	}
	// The cause would name the temporary file, which the user never asked for.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	writing.RLock()
	defer writing.RUnlock()
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".clvalidate-%x", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = fill(file, data, old); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

// fill writes and closes the file, and gives it the permissions of old, if there is one.
func fill(file *os.File, data []byte, old fs.FileInfo) error {
	_, err := file.Write(data)
	if err == nil && old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}
