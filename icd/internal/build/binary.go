package build

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// binaryMagic starts every binary, and binaryVersion changes only if a field is removed or changes its meaning.
const (
	binaryMagic   = "clvalidate binary\n"
	binaryVersion = 1
)

// Binary is a compiled program, a library or an executable. It keeps the sources, so that findings have their lines.
type Binary struct {
	Version int `json:"version"`
	// Type is a cl_program_binary_type.
	Type  uint32 `json:"type"`
	Units []Unit `json:"units"`
	// Foreign is the whole of a binary that a driver has made, which has no units.
	Foreign []byte `json:"-"`
}

// Unit is one source text, with all that compiling it again needs.
type Unit struct {
	Source  []byte `json:"source"`
	Options string `json:"options"`
	// Headers has the files that it includes, by their paths.
	Headers map[string][]byte `json:"headers,omitempty"`
	// HasEmbeddedHeaders says that some came from clCompileProgram, so that <name> finds them with no -I.
	HasEmbeddedHeaders bool `json:"hasEmbeddedHeaders,omitempty"`
}

// Encode returns what the host gets as the binary. That is nothing for nil.
func (b *Binary) Encode() []byte {
	if b == nil {
		return nil
	}
	if b.Foreign != nil {
		return b.Foreign
	}
	encoded, _ := json.Marshal(b) // it holds only strings, bytes and numbers
	return append([]byte(binaryMagic), encoded...)
}

// Decode reads what Encode wrote, and ignores what follows it. With takesForeign, anything else is a driver's, and is kept.
func Decode(data []byte, takesForeign bool) (*Binary, error) {
	encoded, isOurs := bytes.CutPrefix(data, []byte(binaryMagic))
	if !isOurs && takesForeign {
		return &Binary{Type: cl.ProgramBinaryTypeExecutable, Foreign: data}, nil
	}
	if !isOurs {
		return nil, errors.New("the binary is another platform's, and only source can be sanitized")
	}
	b := &Binary{}
	err := json.NewDecoder(bytes.NewReader(encoded)).Decode(b)
	switch {
	case b.Version > binaryVersion:
		return nil, fmt.Errorf("the binary has version %d, and this clvalidate reads version %d", b.Version, binaryVersion)
	case err != nil || len(b.Units) == 0 ||
		b.Type != cl.ProgramBinaryTypeCompiledObject && b.Type != cl.ProgramBinaryTypeLibrary && b.Type != cl.ProgramBinaryTypeExecutable:
		return nil, errors.New("the binary is damaged")
	}
	return b, nil
}
