package callsite

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
)

// mapping is a part of a file in the memory of the process.
type mapping struct {
	start, end, offset uint64
	path               string
}

func readMappings() (mappings []mapping) {
	table, _ := os.ReadFile("/proc/self/maps") // without it, no call has a line
	for line := range strings.Lines(string(table)) {
		var m mapping
		var permissions string
		_, err := fmt.Sscanf(line, "%x-%x %s %x", &m.start, &m.end, &permissions, &m.offset)
		if at := strings.IndexByte(line, '/'); err == nil && at > 0 && strings.Contains(permissions, "x") {
			m.path = strings.TrimSuffix(line[at:], "\n")
			mappings = append(mappings, m)
		}
	}
	return mappings
}

// module is an executable or a shared library. One without debug information has no segments.
type module struct {
	segments []elf.ProgHeader
	debug    *dwarf.Data
	known    map[uint64][]diag.Location
}

func openModule(path string) *module {
	m := &module{known: map[uint64][]diag.Location{}}
	file, err := elf.Open(path)
	if err != nil {
		return m
	}
	defer func() { _ = file.Close() }()
	if m.debug, err = file.DWARF(); err != nil {
		return m
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			m.segments = append(m.segments, segment.ProgHeader)
		}
	}
	return m
}

// linesAt returns the line of the instruction at an offset in the file, and then those of the calls that it was inlined by.
func (m *module) linesAt(offset uint64) []diag.Location {
	if _, isKnown := m.known[offset]; !isKnown {
		m.known[offset] = m.search(offset)
	}
	return m.known[offset]
}

func (m *module) search(offset uint64) []diag.Location {
	i := slices.IndexFunc(m.segments, func(s elf.ProgHeader) bool { return offset-s.Off < s.Filesz })
	if i < 0 {
		return nil
	}
	address := offset - m.segments[i].Off + m.segments[i].Vaddr
	entries := m.debug.Reader()
	unit, err := entries.SeekPC(address)
	if err != nil {
		return nil
	}
	table, err := m.debug.LineReader(unit)
	if err != nil || table == nil {
		return nil
	}
	var lines []diag.Location
	add := func(file *dwarf.LineFile, line, column int) {
		if file == nil || line <= 0 {
			return
		}
		path := file.Name
		if folder, _ := unit.Val(dwarf.AttrCompDir).(string); !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		lines = append(lines, diag.Location{File: filepath.Clean(path), Line: line, Column: column})
	}
	row := rowAt(table, address)
	add(row.File, row.Line, row.Column)
	for _, call := range slices.Backward(m.inlinedCalls(entries, address)) {
		file, _ := call.Val(dwarf.AttrCallFile).(int64)
		line, _ := call.Val(dwarf.AttrCallLine).(int64)
		column, _ := call.Val(dwarf.AttrCallColumn).(int64)
		if files := table.Files(); uint64(file) < uint64(len(files)) {
			add(files[file], int(line), int(column))
		}
	}
	return lines
}

// rowAt reads the whole table, since LineReader.SeekPC assumes that its sequences are in order, and optimized code's are not.
func rowAt(table *dwarf.LineReader, address uint64) dwarf.LineEntry {
	var next dwarf.LineEntry
	for row := (dwarf.LineEntry{EndSequence: true}); table.Next(&next) == nil; row = next {
		if !row.EndSequence && row.Address <= address && address < next.Address {
			return row
		}
	}
	return dwarf.LineEntry{}
}

// inlinedCalls reads the rest of a compilation unit for those that hold an address, outermost first.
func (m *module) inlinedCalls(entries *dwarf.Reader, address uint64) (calls []*dwarf.Entry) {
	for {
		entry, err := entries.Next()
		if err != nil || entry == nil || entry.Tag == dwarf.TagCompileUnit {
			return calls
		}
		if entry.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		ranges, _ := m.debug.Ranges(entry)
		if slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) {
			calls = append(calls, entry)
		}
	}
}
