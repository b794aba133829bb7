package callsite

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
)

// pythonLines reads Stack.Python, less the frames that have no file, such as those of generated code.
func pythonLines(frames string) (lines []diag.Location) {
	for frame := range strings.SplitSeq(frames, "\x00") {
		number, file, _ := strings.Cut(frame, ":")
		if line, _ := strconv.Atoi(number); line > 0 {
			lines = append(lines, diag.Location{File: file, Line: line})
		}
	}
	return slices.DeleteFunc(lines, lacksSource)
}

// isInPackage reports whether a line is of the interpreter's library, or of a package that is installed there.
func isInPackage(line diag.Location) bool {
	return strings.Contains(line.File, "/lib/python3") || strings.Contains(line.File, "/site-packages/")
}

func isPython(module string) bool {
	return strings.HasPrefix(strings.TrimPrefix(filepath.Base(module), "lib"), "python3")
}
