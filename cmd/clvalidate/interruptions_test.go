//go:build linux

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manyWarnings is a valid kernel whose report is several kilobytes.
var manyWarnings = "kernel void k(global const int *in) {\n" + strings.Repeat("*(global int *)in = 1;\n", 40) + "}\n"

func TestLostOutputFailsTheCommand(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	require.NoError(t, err)
	reader, closed, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	for cause, stdout := range map[string]*os.File{"no space left on device": full, "broken pipe": closed} {
		for _, args := range []string{"--format json -", "--format github -", "layout -", "rewrite -", "explain", "--help", "--version", "completion bash"} {
			var stderr strings.Builder
			cmd := exec.Command("clvalidate", strings.Fields(args)...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(manyWarnings), stdout, &stderr
			assert.EqualError(t, cmd.Run(), "exit status 2", args)
			assert.Equal(t, 1, strings.Count(stderr.String(), cause), args)
			assert.Contains(t, stderr.String(), "clvalidate: cannot write to standard output: "+cause+"\n", args)
		}
		assert.NoError(t, stdout.Close())
	}
}

// A limit on the size of files fails a write part of the way, as a full disk does.
func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	for _, args := range []string{"--format json --report old -", "rewrite -o old -"} {
		folder := folderWithOldFile(t)
		cmd := exec.Command("sh", "-c", "ulimit -f 1; exec clvalidate "+args)
		cmd.Dir, cmd.Stdin = folder, strings.NewReader(manyWarnings)
		output, err := cmd.CombinedOutput()
		assert.EqualError(t, err, "exit status 2", args)
		assert.Contains(t, string(output), "clvalidate: cannot write old: file too large\n", args)
		assertOnlyOldFile(t, folder)
	}
}

func TestSignalsEndTheCommand(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		folder := folderWithOldFile(t)
		// The complaint about the first file shows that the command is under way. It then waits for the second.
		cmd := exec.Command("clvalidate", "--format", "json", "--report", "old", "absent.cl", "-")
		cmd.Dir = folder
		_, err := cmd.StdinPipe()
		require.NoError(t, err)
		pipe, err := cmd.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		stderr := bufio.NewReader(pipe)
		_, err = stderr.ReadString('\n')
		require.NoError(t, err)

		require.NoError(t, cmd.Process.Signal(signal))
		rest, err := io.ReadAll(stderr)
		require.NoError(t, err)
		assert.Equal(t, "clvalidate: interrupted\n", string(rest))
		assert.Error(t, cmd.Wait())
		assert.Equal(t, status, cmd.ProcessState.ExitCode())
		assertOnlyOldFile(t, folder)
	}
}

func folderWithOldFile(t *testing.T) string {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "old"), []byte("old contents"), 0o666))
	return folder
}

func assertOnlyOldFile(t *testing.T, folder string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	contents, err := os.ReadFile(filepath.Join(folder, "old"))
	require.NoError(t, err)
	assert.Equal(t, "old contents", string(contents))
}
