// Package callsite says where in a host program a call was made.
//
// A call costs only a look-up of its return addresses. They are turned into lines when a
// finding needs them, from the DWARF of the files that the process has mapped. A Python
// host has its lines at each call.
package callsite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/files/hostfs"
	"github.com/clvalidate/clvalidate/internal/lang/source"
)

// Depth is the most return addresses that a site has.
const Depth = 12

const (
	maxCallers    = 3
	maxSourceSize = 16 << 20
)

// Site is an API function together with the calls that led to it.
type Site struct {
	Call string
	Stack
}

// Stack lists calls, innermost first.
type Stack struct {
	// Native has return addresses, and then zeros.
	Native [Depth]uintptr
	// Python has LINE:FILE and a zero byte for each frame of that interpreter.
	Python string
}

// Resolver knows the sites and the files of one process. It is safe for concurrent use.
type Resolver struct {
	// Program names the process where it has no debug information.
	Program string
	// Folder is where the names of files start.
	Folder string

	mutex     sync.Mutex
	sites     map[Site]*Site
	described map[*Site]diag.Diagnostic
	modules   map[string]*module
	kernels   kernelFiles
}

// Site returns the same pointer for equal sites.
func (r *Resolver) Site(call string, stack Stack) *Site {
	key := Site{call, stack}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	site := r.sites[key]
	if site == nil {
		if r.sites == nil {
			r.sites, r.described, r.modules = map[Site]*Site{}, map[*Site]diag.Diagnostic{}, map[string]*module{}
		}
		site = new(key)
		r.sites[key] = site
	}
	return site
}

// Describe returns the place of a site, with its excerpt and a note for each of its first callers.
// The place is the innermost one in the user's own source, or else the program's name without a line.
// A line of Python is then the first note.
func (r *Resolver) Describe(site *Site) diag.Diagnostic {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	d, known := r.described[site]
	if !known {
		d = r.describe(site)
		d.Detail, d.Notes = slices.Clip(d.Detail), slices.Clip(d.Notes)
		r.described[site] = d
	}
	return d
}

func (r *Resolver) describe(site *Site) diag.Diagnostic {
	lines, library := r.trace(site)
	if site.Python != "" { // an extension module may name the files of the machine that built it
		lines = slices.DeleteFunc(lines, lacksSource)
	}
	lines, python := preferOwn(lines, isInSystemHeader), preferOwn(pythonLines(site.Python), isInPackage)
	d, message := diag.Diagnostic{Location: diag.Location{File: r.Program}}, "the call is made here"
	if len(lines) > 0 {
		d, lines, message = r.quote(lines[0]), lines[1:], "called from here"
	}
	if library != "" && len(python) == 0 {
		d.Detail = []string{"the call is made by " + filepath.Base(library) + ", which has no debug information"}
	}
	lines = append(lines, python...)
	for _, line := range lines[:min(len(lines), maxCallers)] {
		caller := r.quote(line)
		caller.Severity, caller.Message, message = diag.Note, message, "called from here"
		d.Notes = append(d.Notes, caller)
	}
	return d
}

// preferOwn leaves out other people's lines, unless there are only those.
func preferOwn(lines []diag.Location, isOthers func(diag.Location) bool) []diag.Location {
	if own := slices.DeleteFunc(slices.Clone(lines), isOthers); len(own) > 0 {
		return own
	}
	return lines
}

func lacksSource(line diag.Location) bool {
	_, err := os.Stat(line.File)
	return err != nil
}

// trace returns a site's lines, innermost first, and the file that made the call if that has none.
func (r *Resolver) trace(site *Site) (lines []diag.Location, library string) {
	mappings := readMappings()
	for _, address := range site.Native {
		i := slices.IndexFunc(mappings, func(m mapping) bool { return m.start < uint64(address) && uint64(address) <= m.end })
		if i < 0 || isOpenCL(mappings[i].path) {
			continue
		}
		m := mappings[i]
		if isPython(m.path) {
			break
		}
		if r.modules[m.path] == nil {
			r.modules[m.path] = openModule(m.path)
		}
		// The byte before a return address belongs to the call.
		found := r.modules[m.path].linesAt(uint64(address) - 1 - m.start + m.offset)
		if len(found) == 0 && len(lines) == 0 && library == "" {
			library = m.path
		}
		lines = append(lines, found...)
	}
	return lines, library
}

func isOpenCL(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "libOpenCL.") || strings.HasPrefix(name, "libclvalidate.")
}

func isInSystemHeader(line diag.Location) bool {
	return strings.HasPrefix(line.File, "/usr/") && strings.Contains(line.File, "/include/") || filepath.Base(filepath.Dir(line.File)) == "CL"
}

func (r *Resolver) quote(at diag.Location) diag.Diagnostic {
	d := diag.Diagnostic{Location: diag.Location{File: r.Name(at.File), Line: at.Line, Column: max(at.Column, 1)}}
	text, _ := hostfs.ReadFile(at.File, maxSourceSize) // the source may be elsewhere
	if lines := strings.Split(source.Decode(text), "\n"); at.Line <= len(lines) {
		d.Excerpt = strings.TrimRight(lines[at.Line-1], "\r")
	}
	if at.Column == 0 {
		d.Column += len(d.Excerpt) - len(strings.TrimLeft(d.Excerpt, " \t"))
	}
	return d
}

// Name returns what findings call a file: its path from Folder if it is below that, and else its whole path.
func (r *Resolver) Name(path string) string {
	whole, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if below, err := filepath.Rel(r.Folder, whole); err == nil && filepath.IsLocal(below) {
		return below
	}
	return whole
}

func executableFolder() string {
	path, _ := os.Executable()
	return filepath.Dir(path)
}
