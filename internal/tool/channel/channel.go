// Package channel is how `clvalidate exec` and the platform library in its programs talk.
//
// The command makes a folder, and names it in an environment variable. The folder holds the
// settings, a socket, and counters that each process maps into its memory. A process sends each
// finding as a line of JSON, and waits for the verdict. When the finding comes up again it sends
// only the key, and does not wait. So nothing is lost if the process then crashes.
package channel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt"
)

// Variable is the environment variable that names the folder.
const Variable = "CLVALIDATE_EXEC"

// protocol changes with any of the types here, since the command and the library are installed as two files.
const protocol = 1

// The files of the folder.
const (
	settingsFile = "settings.json"
	socketFile   = "socket"
	CountersFile = "counters"
)

// Counters is what CountersFile holds, in the machine's byte order.
type Counters struct {
	// Processes counts those that have loaded the platform.
	Processes, Launches, Unchecked uint64
	// Running has the name of the kernel that a process has launched last, until that ends, and then a zero byte.
	Running [256]byte
}

// Settings is what the command's options ask of the library.
type Settings struct {
	Protocol int
	// Folder is the command's working directory, from which files are named.
	Folder string

	// Target is nil for the platform's own device.
	Target          *target.Target
	Enable, Disable []string
	SubGroupSize    int

	// Device names a real device, or is empty for the embedded one. Drivers lists the libraries to find it in.
	Device  string
	Drivers []string
	Harden  bool

	Run   RunOptions
	Leaks bool
	// Coverage has each program counted in files of the folder.
	Coverage bool
	// Capture is the folder to save launches in, or "". They are those of CaptureKernel, or else those with a finding.
	Capture, CaptureKernel string
}

// RunOptions steers each launch.
type RunOptions struct {
	ir.Severities
	DataRaces, NaNs, HaltOnError bool
	// MaxSteps is 0 for no limit, and MaxMemory for a device whose memory suits the machine.
	MaxSteps  uint64
	MaxMemory int64
}

// Job returns a launch with these options, and nothing else yet.
func (o RunOptions) Job() *job.Job {
	return &job.Job{
		Severities: o.Severities, DataRaces: o.DataRaces, NaNs: o.NaNs, HaltOnError: o.HaltOnError, IsTolerant: true,
		MaxSteps: cmp.Or(o.MaxSteps, math.MaxInt64), MaxMemory: math.MaxInt64 / 2,
	}
}

// Finding is a fault in a kernel or in a call.
type Finding struct {
	msanrt.Finding
	// Kernel is empty for a finding about a call.
	Kernel string `json:"kernel,omitempty"`
	// Key is the same for the findings that count as one.
	Key string `json:"key"`
}

// Verdict is the command's answer to a finding.
type Verdict struct {
	// New says that the finding is reported now: it is neither known nor suppressed.
	New bool
	// Halt asks the process to end.
	Halt bool
}

// message is a line from a process: a finding, the key of one that it has sent before, or word that it is ready to halt.
type message struct {
	Finding *Finding `json:",omitempty"`
	Again   string   `json:",omitempty"`
	Halts   bool     `json:",omitempty"`
}

// ReadSettings reads those in a folder.
func ReadSettings(folder string) (settings Settings, err error) {
	data, err := os.ReadFile(filepath.Join(folder, settingsFile))
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if err == nil && settings.Protocol != protocol {
		err = fmt.Errorf("the command and the library are of different releases, with protocols %d and %d: install both again", settings.Protocol, protocol)
	}
	return settings, err
}
