package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestColourOnATerminal(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	require.NoError(t, err)
	defer func() { assert.NoError(t, terminal.Close()) }()
	colour := func(when string) bool { return (&reportFlags{colour: when}).useColour(terminal) }

	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	assert.True(t, colour("auto"))
	assert.False(t, colour("never"))
	t.Setenv("NO_COLOR", "1")
	assert.False(t, colour("auto"))
	assert.True(t, colour("always"))
}
