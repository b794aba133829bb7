package clvalidate_test

import (
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/diag"
)

const misalignedKernel = "kernel void k(global char *p) { local int t[2]; t[p[0]] = 1; *(global int *)(p + 1) = t[p[1]]; }"

func TestSenselessOptionsAreErrors(t *testing.T) {
	for want, options := range map[string]clvalidate.Options{
		"unsupported language version": {Std: "CL9"},
		"unknown profile":              {Profile: "metal"},
		"macro name":                   {Defines: []string{"=1"}},
		"unknown build option":         {BuildOptions: "-bogus"},
		"cannot be negative":           {LocalMemory: -1},
		"unknown rule":                 {Severities: map[string]string{"cast": "off"}},
		"unknown severity":             {Severities: map[string]string{"cast-const": "fatal"}},
	} {
		_, err := clvalidate.Check("k.cl", nil, options)
		assert.ErrorContains(t, err, want)
		_, _, err = clvalidate.Layout("k.cl", nil, options)
		assert.ErrorContains(t, err, want)
		_, _, err = clvalidate.Rewrite("k.cl", nil, options, clvalidate.RewriteOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestHeadersComeOnlyFromFiles(t *testing.T) {
	for _, options := range []clvalidate.Options{{}, {Files: fstest.MapFS{}}} {
		// The file is on disk, beside this test.
		diagnostics, err := clvalidate.Check("k.cl", []byte(`#include "go.mod"`), options)
		require.NoError(t, err)
		require.True(t, diag.HasErrors(diagnostics))
		assert.Equal(t, "k.cl", diagnostics[0].File)
		assert.Contains(t, diagnostics[0].Message, "go.mod")
	}
}

func TestSafetyErrorsStopOnlyTheCheck(t *testing.T) {
	diagnostics, err := clvalidate.Check("k.cl", []byte(misalignedKernel), clvalidate.Options{})
	require.NoError(t, err)
	assert.True(t, diag.HasErrors(diagnostics))

	structs, diagnostics, err := clvalidate.Layout("k.cl", []byte(misalignedKernel), clvalidate.Options{})
	require.NoError(t, err)
	assert.Len(t, structs, 1)
	assert.NotEmpty(t, diagnostics)

	for _, sanitize := range []bool{false, true} {
		form := clvalidate.RewriteOptions{Sanitize: sanitize}
		rewritten, diagnostics, err := clvalidate.Rewrite("k.cl", []byte(misalignedKernel), clvalidate.Options{}, form)
		require.NoError(t, err)
		require.NotNil(t, rewritten)
		assert.Equal(t, diag.Warning, diagnostics[0].Severity)
		assert.Equal(t, sanitize, rewritten.Stats == nil)

		rewritten, diagnostics, err = clvalidate.Rewrite("k.cl", []byte("int x = ;"), clvalidate.Options{}, form)
		require.NoError(t, err)
		assert.Nil(t, rewritten)
		assert.True(t, diag.HasErrors(diagnostics))
	}
}

// With -race this also shows that calls share no state without a lock.
func TestConcurrentCallsAgree(t *testing.T) {
	source := []byte(strings.Replace(misalignedKernel, "= 1", "= clamp(convert_int(sin((float)p[2])), 0, N)", 1))
	options := clvalidate.Options{Defines: []string{"N=9"}}
	results := make([][]any, 16)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			diagnostics, _ := clvalidate.Check("k.cl", source, options)
			structs, _, _ := clvalidate.Layout("k.cl", source, options)
			hardened, _, _ := clvalidate.Rewrite("k.cl", source, options, clvalidate.RewriteOptions{})
			sanitized, _, _ := clvalidate.Rewrite("k.cl", source, options, clvalidate.RewriteOptions{Sanitize: true})
			results[i] = []any{diagnostics, structs, hardened, sanitized}
		})
	}
	group.Wait()
	for _, part := range results[0] {
		require.NotEmpty(t, part)
	}
	for _, result := range results[1:] {
		assert.Equal(t, results[0], result)
	}
}
