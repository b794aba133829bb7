package capture

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
)

// Cases with memory are captured from real hosts, and replayed, in cmd/clvalidate.

func launchOf(t *testing.T) *core.Launch {
	built := (&build.Compiler{}).Build("kernel void k(short n, local int *tile) {} // origin\n", "-Werror\n-DTEXT='a  b'")
	require.True(t, built.Succeeded, built.Log)
	return &core.Launch{
		Program: built.Executable, Kernel: built.Executable.Kernels[0], Args: []core.Arg{{Value: []byte{0xff, 0xff}}, {Local: 6}},
		Grid: job.Grid{Dimensions: 2, Global: [3]uint64{4, 2, 1}, Local: [3]uint64{2, 1, 1}},
	}
}

func TestOnlyALaunchWithANewFindingIsSaved(t *testing.T) {
	folder := t.TempDir()
	r := New(channel.Settings{Capture: folder, Run: channel.RunOptions{MaxSteps: 9}}, []string{"__OPENCL_VERSION__=120"})
	r.Before(nil, launchOf(t))(nil, false)
	r.Before(nil, launchOf(t))(nil, true)
	assert.NoDirExists(t, filepath.Join(folder, "k-2"))
	text, err := os.ReadFile(filepath.Join(folder, "k-1", "case.cl"))
	require.NoError(t, err)
	for _, want := range []string{"--build-options " + launch.Quote("-DTEXT='a  b'"), "-D __OPENCL_VERSION__=120", "--max-steps 9", "--global 4x2", "n=-1", "tile=6:uchar"} {
		assert.Contains(t, string(text), want)
	}
	text, err = os.ReadFile(filepath.Join(folder, "k-1", ".source", "program-1.cl"))
	require.NoError(t, err)
	assert.Contains(t, string(text), "{} // (in the host) origin\n")
}

func TestTheFirstLaunchesOfANamedKernelAreSaved(t *testing.T) {
	folder, l := t.TempDir(), launchOf(t)
	assert.Nil(t, New(channel.Settings{Capture: folder, CaptureKernel: "other"}, nil).Before(nil, l))
	r := New(channel.Settings{Capture: folder, CaptureKernel: "k"}, nil)
	for range mostOfAKernel {
		r.Before(nil, l)(nil, false)
	}
	assert.Nil(t, r.Before(nil, l))
	cases, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, cases, mostOfAKernel)
}
