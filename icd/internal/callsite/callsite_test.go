package callsite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/diag"
)

// The lines that DWARF gives are tested with real hosts, in cmd/clvalidate.

func TestASiteWithoutLinesIsNamedAfterTheProgram(t *testing.T) {
	r := &Resolver{Program: "./app"}
	site := r.Site("clFinish", Stack{Native: [Depth]uintptr{1, 2}})
	assert.Same(t, site, r.Site("clFinish", Stack{Native: [Depth]uintptr{1, 2, 0}}))
	assert.NotSame(t, site, r.Site("clFinish", Stack{Native: [Depth]uintptr{1, 3}}))
	assert.NotSame(t, site, r.Site("clFlush", Stack{Native: [Depth]uintptr{1, 2}}))
	assert.Equal(t, diag.Location{File: "./app"}, r.Describe(site).Location)
}

func TestPythonLinesAreNotesAndPreferTheUsersOwn(t *testing.T) {
	folder := t.TempDir()
	own, installed := filepath.Join(folder, "my host.py"), filepath.Join(folder, "site-packages", "wrapper.py")
	require.NoError(t, os.Mkdir(filepath.Dir(installed), 0o700))
	for _, path := range []string{own, installed} {
		require.NoError(t, os.WriteFile(path, []byte("def f():\r\n    launch()\r\nf()"), 0o600))
	}
	r := &Resolver{Program: "python3", Folder: folder}
	describe := func(frames ...string) diag.Diagnostic {
		return r.Describe(r.Site("clFinish", Stack{Python: strings.Join(frames, "\x00") + "\x00"}))
	}
	assert.Equal(t, diag.Diagnostic{Location: diag.Location{File: "python3"}, Notes: []diag.Diagnostic{
		{Location: diag.Location{File: "my host.py", Line: 2, Column: 5}, Severity: diag.Note, Message: "the call is made here", Excerpt: "    launch()"},
		{Location: diag.Location{File: "my host.py", Line: 3, Column: 1}, Severity: diag.Note, Message: "called from here", Excerpt: "f()"},
	}}, describe("9:<generated code>", "2:"+installed, "2:"+own, "3:"+own))
	assert.Equal(t, filepath.Join("site-packages", "wrapper.py"), describe("2:" + installed).Notes[0].File)
}

func TestATextIsMatchedToTheLongestFileThatItStartsWith(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for path, text := range map[string]string{"short.cl": "one\n", "my kernels/long.CL": "\ufeffone\r\ntwo", ".git/longest.cl": "one\ntwo\nthree\n"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	r := &Resolver{Folder: folder}
	for text, want := range map[string]foundFile{
		"one\ntwo\nthree\n": {filepath.Join("my kernels", "long.CL"), 2},
		"one\ntwofold\n":    {"short.cl", 1},
		"zero\none\n":       {},
	} {
		name, lines := r.FindFile(text)
		assert.Equal(t, want, foundFile{name, lines}, text)
	}
	outside := filepath.Join(filepath.Dir(folder), "k.cl")
	assert.Equal(t, outside, r.Name("../k.cl"))
}
