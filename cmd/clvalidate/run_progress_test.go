package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgressBarMakesWayForText(t *testing.T) {
	var screen strings.Builder
	newProgressBar(&screen, "cases").update(1, 2)
	require.Empty(t, screen.String(), "it is no terminal")

	bar := &progressBar{out: &screen, unit: "cases"}
	bar.update(1, 3)
	_, err := io.WriteString(clearing{bar, &screen}, "text")
	require.NoError(t, err)
	line := "[##########--------------------] 1/3 cases"
	assert.Equal(t, "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\rtext", screen.String())
}
