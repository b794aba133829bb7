package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	contents, err := files()
	require.NoError(t, err)
	for name, want := range contents {
		got, err := os.ReadFile(filepath.Join("..", "..", name))
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, bytes.ReplaceAll(got, []byte("\r"), nil)), "%s is stale: run go generate", name)
	}
}
