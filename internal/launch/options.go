package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/launch/simfile"
)

// Error is a fault at a place in a launch file, a comment or a text of options.
type Error = simfile.Error

// Flag describes a launch option. Each takes a value.
type Flag struct{ Name, Usage string }

// Flags lists the launch options. The word in backquotes names the value.
var Flags = []Flag{
	{"kernel", "launch the kernel `NAME`; each further --kernel starts another launch"},
	{"global", "the global `SIZE`, such as 1024 or 640x480"},
	{"local", "the work-group `SIZE` (default: the required one, or one that fits)"},
	{"offset", "the global `OFFSET`"},
	{"arg", "give a parameter its argument, as `NAME=VALUE`"},
	{"unset", "make the bytes of a buffer or image uninitialized where those of a file are not 0, as `NAME=FILE`"},
	{"memory", "make a buffer that is no parameter's own, as `NAME=VALUE`"},
	{"variable", "give a program-scope variable its contents, as `NAME=VALUE`"},
	{"address", "have the stored pointers near an address lead to a buffer, as `NAME=ADDRESS`"},
	{"print", "print the buffer or image `NAME` after the launch"},
	{"save", "write a buffer or image to a .npy, .png or raw file, as `NAME=FILE`"},
	{"expect", "fail unless a buffer or image holds these contents, as `NAME=VALUE`"},
}

// Option is one launch option and its value.
type Option struct {
	Name, Value string
	// Dir is the slash-separated folder that relative paths start from.
	Dir string
	// At and Excerpt are the place and the line of the value. They are zero on a command line.
	At      diag.Location
	Excerpt string
}

// fault returns an error about the option, with lines that show how to do better.
func (o Option) fault(err error, detail ...string) error {
	if o.At.Line == 0 {
		return errors.New(strings.Join(append([]string{err.Error()}, detail...), "\n  "))
	}
	return &Error{Location: o.At, Message: err.Error(), Excerpt: o.Excerpt, Detail: detail}
}

func (o Option) faultf(format string, args ...any) error { return o.fault(fmt.Errorf(format, args...)) }

// Word is one word of a line, without its quotes.
type Word struct {
	Text    string
	At      diag.Location
	Excerpt string
}

// Errorf returns an error at the word.
func (w Word) Errorf(format string, args ...any) error {
	return &Error{Location: w.At, Message: fmt.Sprintf(format, args...), Excerpt: w.Excerpt}
}

// Words splits a line from a place in it on, at white space outside quotes. A backslash is an
// ordinary character, so that Windows paths stay whole, but one that ends the line is dropped.
func Words(line string, from diag.Location) (words []Word, err error) {
	text := strings.TrimSuffix(strings.TrimRight(line, " \t"), `\`)
	for at := from.Column - 1; at < len(text); at++ {
		if text[at] == ' ' || text[at] == '\t' {
			continue
		}
		word := Word{At: diag.Location{File: from.File, Line: from.Line, Column: at + 1}, Excerpt: line}
		var unquoted strings.Builder
		for ; at < len(text) && text[at] != ' ' && text[at] != '\t'; at++ {
			if c := text[at]; c != '\'' && c != '"' {
				unquoted.WriteByte(c)
			} else if length := strings.IndexByte(text[at+1:], c); length >= 0 {
				unquoted.WriteString(text[at+1:][:length])
				at += length + 1
			} else {
				return nil, word.Errorf("this word lacks a closing %c", c)
			}
		}
		word.Text = unquoted.String()
		words = append(words, word)
	}
	return words, nil
}

// ParseText reads options written as on a command line. The name is for messages.
func ParseText(name, text string) ([]Option, error) {
	var words []Word
	for i, line := range lines(text) {
		more, err := Words(line, diag.Location{File: name, Line: i + 1, Column: 1})
		if err != nil {
			return nil, err
		}
		words = append(words, more...)
	}
	return parseWords(words, "")
}

func lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

func parseWords(words []Word, dir string) (options []Option, err error) {
	var names []string
	for _, flag := range Flags {
		names = append(names, "--"+flag.Name)
	}
	for i := 0; i < len(words); i++ {
		name, value, joined := strings.Cut(words[i].Text, "=")
		if !slices.Contains(names, name) {
			return nil, words[i].Errorf("%s is no launch option%s", quote(words[i].Text), choices(name, names))
		}
		if !joined {
			if i+1 == len(words) || strings.HasPrefix(words[i+1].Text, "--") {
				return nil, words[i].Errorf("%s needs a value", name)
			}
			i++
			value = words[i].Text
		}
		options = append(options, Option{Name: name[2:], Value: value, Dir: dir, At: words[i].At, Excerpt: words[i].Excerpt})
	}
	return options, nil
}

// Group splits options into launches. Each --kernel but the first starts a new one.
func Group(options []Option) (launches [][]Option) {
	for _, option := range options {
		if launches == nil || option.Name == "kernel" && Has(launches[len(launches)-1], "kernel") {
			launches = append(launches, nil)
		}
		launches[len(launches)-1] = append(launches[len(launches)-1], option)
	}
	return launches
}

// Has reports whether an option with one of the names is among those given.
func Has(options []Option, names ...string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return slices.Contains(names, o.Name) })
}

// last returns the last option of a name, which overrides the earlier ones.
// If there is none, it returns one with no name and no value at the place of the first option.
func last(options []Option, name string) (option Option) {
	for _, option = range slices.Backward(options) {
		if option.Name == name {
			return option
		}
	}
	option.Name, option.Value = "", ""
	return option
}
