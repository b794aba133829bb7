// Package capture saves launches as cases that `clvalidate run` replays and `clvalidate test` keeps.
//
// A case is a folder. Its case.cl has only comments, and includes the host's text, so lines keep
// their numbers. Memory is copied before every launch, since only its end shows whether it is wanted.
package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/lang/source"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
)

// mostOfAKernel bounds the launches of a named kernel that one process saves.
const mostOfAKernel = 8

// memoryPerByte leaves a replay room for the shadow of its buffers, and for the search for races.
const memoryPerByte = 16

// Recorder implements core.Recorder.
type Recorder struct {
	settings channel.Settings
	defines  []string
	saved    int
}

// New returns a recorder for the folder that the settings name. The defines are the device's own macros.
func New(settings channel.Settings, defines []string) *Recorder {
	return &Recorder{settings: settings, defines: defines}
}

// Before implements core.Recorder.
func (r *Recorder) Before(loaded core.Loaded, l *core.Launch) func([]core.Fault, bool) {
	named := r.settings.CaptureKernel
	if named != "" && (named != l.Kernel.Name || r.saved == mostOfAKernel) || l.Program.Program == nil {
		return nil
	}
	c := &savedCase{Launch: l, files: map[string][]byte{}}
	c.findBlocks(loaded)
	err := c.addArguments()
	return func(faults []core.Fault, anyNew bool) {
		if named == "" && !anyNew {
			return
		}
		r.saved++
		if err = cmp.Or(err, c.addSource(r, faults)); err == nil {
			err = c.save(r.settings.Capture)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "clvalidate: a launch of '%s' cannot be captured: %s\n", l.Kernel.Name, source.Printable(err.Error()))
		}
	}
}

// savedCase is the files of one, by their paths in its folder.
type savedCase struct {
	*core.Launch
	files   map[string][]byte
	options []launch.Option
	blocks  []*block
	// bytes is the size of its buffers and images.
	bytes int64
	// remarks say what the case does not have of the launch.
	remarks []string
}

// save makes a folder that is not there yet, so that processes and runs do not replace each other's.
func (c *savedCase) save(parent string) error {
	for number := 1; ; number++ {
		folder := filepath.Join(parent, fmt.Sprintf("%s-%d", c.Kernel.Name, number))
		err := os.Mkdir(folder, 0o777)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		for name, data := range c.files {
			path := filepath.Join(folder, name)
			err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
		}
		return err
	}
}
