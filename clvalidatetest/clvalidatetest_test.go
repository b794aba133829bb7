package clvalidatetest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/clvalidatetest"
)

const corpusVariable = "CLVALIDATETEST_CORPUS"

// TestVerdicts runs itself again as a user's test, since a failing subtest cannot be watched from within.
func TestVerdicts(t *testing.T) {
	if dir := os.Getenv(corpusVariable); dir != "" {
		clvalidatetest.Run(t, dir, clvalidatetest.Options{})
		return
	}
	dir := t.TempDir()
	failure := func() string {
		child := exec.Command(os.Args[0], "-test.v", "-test.run=^TestVerdicts$")
		child.Env = append(os.Environ(), corpusVariable+"="+dir)
		output, err := child.CombinedOutput()
		require.Error(t, err, "%s", output)
		return string(output)
	}
	assert.Contains(t, failure(), "there is no .cl or .sim file")
	for name, text := range map[string]string{
		"good.cl":          "// launch: --global 1 --arg p=1 --expect p=fill=2\nkernel void k(global int *p) { *p = TWO; }",
		"bad.cl":           "// launch: --global 1 --arg p=1\nkernel void k(global int *p) { p[TWO] = 0; }",
		"excluded.cl":      "?",
		".clvalidate.toml": "defines = [\"TWO=2\"]\nexclude = [\"excluded.cl\"]",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	output := failure()
	assert.Contains(t, output, "--- PASS: TestVerdicts/good.cl")
	assert.Contains(t, output, "--- FAIL: TestVerdicts/bad.cl")
	assert.Contains(t, output, "[out-of-bounds]")
	assert.NotContains(t, output, "excluded.cl")
}
