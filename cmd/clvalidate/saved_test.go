package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// savedProject has one error, which is found only if all three files are understood.
var savedProject = map[string]string{
	".clvalidate.toml": "# réglages\ndefines = [\"N=4\"]\ninclude-dirs = [\"my headers\"]\n",
	"my headers/a.h":   "// en-tête\n#define TWICE(x) \\\n\t((x) * 2)\n",
	"k.cl":             "#include \"a.h\"\n/* noyau é */\n#if TWICE(N) == 8\nint f(void) { return missing; }\n#endif\n",
}

const savedVerdict = "k.cl:4:22: error: use of undeclared identifier 'missing' [undeclared]\n"

// checkSaved checks the project with one file saved in another way.
func checkSaved(t *testing.T, changed string, save func(string) string) (output string, status int) {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "my headers"), 0o777))
	for name, text := range savedProject {
		if name == changed {
			text = save(text)
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	cmd := exec.Command("clvalidate", "k.cl")
	cmd.Dir = folder
	printed, err := cmd.CombinedOutput()
	status, err = statusOf(err)
	require.NoError(t, err)
	return string(printed), status
}

func encodedAs(e encoding.Encoding) func(string) string {
	return func(text string) string {
		encoded, _ := e.NewEncoder().String(text)
		return encoded
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean, _ := checkSaved(t, "", nil)
	require.True(t, strings.HasPrefix(clean, savedVerdict), clean)
	for way, save := range map[string]func(string) string{
		"BOM":              encodedAs(unicode.UTF8BOM),
		"UTF-16LE":         encodedAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":         encodedAs(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Latin-1":          encodedAs(charmap.ISO8859_1),
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"no final newline": strings.TrimSpace,
	} {
		for name := range savedProject {
			output, status := checkSaved(t, name, save)
			if way == "Latin-1" && name == ".clvalidate.toml" { // TOML is UTF-8
				assert.Contains(t, output, ":1:4: the file is not UTF-8")
				assert.Equal(t, 2, status)
			} else {
				assert.Equal(t, clean, output, "%s as %s", name, way)
			}
		}
	}
}

func TestPastedCharactersAreNamed(t *testing.T) {
	for _, c := range []struct{ file, plain, pasted, cause string }{
		{".clvalidate.toml", `"N=4"`, "“N=4”", "curly quote"},
		{".clvalidate.toml", " = ", "\u00a0= ", "non-breaking"},
		{"k.cl", "missing", "‘a’", "curly"},
		{"k.cl", `"a.h"`, "“a.h”", "curly"},
		{"k.cl", "== 8", "== ‘8’", "curly"},
		{"my headers/a.h", "define ", "define\xa0", "breaking"},
		{"k.cl", "int f", "int\u00a0f", "breaking"},
		{"my headers/a.h", "define ", "define\u00a0", "breaking"},
	} {
		output, _ := checkSaved(t, c.file, strings.NewReplacer(c.plain, c.pasted).Replace)
		assert.Contains(t, output, c.cause, "%q in %s", c.pasted, c.file)
	}
}

func TestUTF16WithoutAMarkIsNamed(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, name := range []string{"k.cl", "my headers/a.h"} {
			output, status := checkSaved(t, name, encodedAs(unicode.UTF16(order, unicode.IgnoreBOM)))
			assert.Contains(t, output, name+":1:1: error: the file looks like UTF-16")
			assert.Equal(t, 1, status)
		}
	}
}
