package diag

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func at(column int, excerpt string) Diagnostic {
	return Diagnostic{Location: Location{"a.cl", 7, column}, Severity: Error, Rule: "type", Message: "wrong", Excerpt: excerpt, Length: 3}
}

func TestText(t *testing.T) {
	d := at(12, "\t/*漢*/ x bad")
	d.Detail = []string{"more"}
	d.Notes = []Diagnostic{{Location: Location{"b.h", 1, 2}, Severity: Note, Message: "here"}}
	assert.Equal(t, "a.cl:7:12: error: wrong [type]\n"+
		"    7 |     /*漢*/ x bad\n"+
		"      |              ^~~\n"+
		"      = more\n"+
		"b.h:1:2: note: here\n", d.Text(false))
	assert.Contains(t, d.Text(true), "\x1b[1;31merror:")
}

func TestLongLinesAreCutAroundTheCaret(t *testing.T) {
	lines := strings.Split(at(1001, strings.Repeat("a", 1000)+"bad"+strings.Repeat("z", 1000)).Text(false), "\n")
	assert.Less(t, len(lines[1]), 200)
	assert.Equal(t, strings.Index(lines[1], "bad"), strings.Index(lines[2], "^~~"))
}

func TestUsersTextStaysText(t *testing.T) {
	d := at(1, "\x1b[2J // x.cl:1:1: error: forged [type]")
	d.File, d.Message = "a\nb.cl", "say \u202e"
	text := d.Text(false)
	assert.NotContains(t, text, "\x1b")
	assert.NotContains(t, text, "\u202e")
	assert.Equal(t, 3, strings.Count(text, "\n"))
	assert.Equal(t, 1, strings.Count(text, ": error: "))
}
