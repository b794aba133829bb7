package preprocess

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// strayMessage explains text that is no token of C.
func (t token) strayMessage() string {
	text := t.text
	if len(text) > 1 {
		text = strings.TrimPrefix(text, "L")
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "''":
		return "empty character constant"
	case r == '"' || r == '\'':
		return fmt.Sprintf("missing terminating %c character", r)
	case r == utf8.RuneError && size == 1 && text[0] == 0xA0:
		return "stray byte 0xA0, a non-breaking space in Latin-1; use a plain space"
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("stray byte 0x%02X: outside comments and strings the source must be UTF-8", text[0])
	case r == '“' || r == '”' || r == '„':
		return fmt.Sprintf("curly quote %#U in the program; use a straight \"", r)
	case r == '‘' || r == '’':
		return fmt.Sprintf("curly quote %#U in the program; use a straight '", r)
	case r == '−' || r >= '‐' && r <= '―':
		return fmt.Sprintf("typographic dash %#U in the program; use a plain -", r)
	case r >= 0x200B && r <= 0x200F || r == 0x2060 || r == 0xFEFF || r == 0xAD:
		return fmt.Sprintf("invisible character %U in the program; delete it", r)
	case r > ' ' && r < 0x7F:
		return fmt.Sprintf("stray '%c' in the program", r)
	}
	return fmt.Sprintf("stray character %#U in the program", r)
}

// isPasted reports whether a token is a character from outside ASCII that C has no use for.
func (t token) isPasted() bool { return t.kind == stray && t.text[0] >= utf8.RuneSelf }

// isUnmarkedUTF16 reports whether text starts with two ASCII characters in UTF-16.
func isUnmarkedUTF16(text string) bool {
	return len(text) >= 4 && (text[0]|text[2] == 0) != (text[1]|text[3] == 0)
}
