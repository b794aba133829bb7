package launch

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
)

func (b *binder) bindOutputs(step *Step, options []Option) error {
	for _, option := range options {
		if !Has([]Option{option}, "print", "save", "expect", "unset") {
			continue
		}
		name, value, hasValue := strings.Cut(option.Value, "=")
		memory, err := b.find(option, name)
		if err != nil {
			return err
		}
		var do action
		switch {
		case option.Name == "print" && !hasValue:
			do = func(out io.Writer, _ *Report) error { return memory.print(out) }
		case option.Name == "save" && value != "" && value != fromFile:
			file := resolve(option.Dir, strings.TrimPrefix(value, fromFile))
			b.plan.Saves = append(b.plan.Saves, file)
			do, err = memory.saveTo(file)
		case option.Name == "unset" && value != "":
			err = b.unset(memory, resolve(option.Dir, strings.TrimPrefix(value, fromFile)))
		case option.Name == "expect" && value != "":
			do, err = b.expect(memory, value, option)
		default:
			examples := map[string]string{"save": "=result.npy", "unset": "=mask.bin", "expect": "=values=1,2,3"}
			err = fmt.Errorf("write it as --%s %s%s", option.Name, name, examples[option.Name])
		}
		if err != nil {
			return option.faultf("--%s of '%s': %w", option.Name, name, err)
		}
		if do != nil {
			step.after = append(step.after, do)
		}
	}
	return nil
}

// find returns the buffer or image that an option names.
func (b *binder) find(option Option, name string) (*Named, error) {
	var names []string
	for _, memory := range b.plan.Memory {
		if memory.Name == name {
			return memory, nil
		}
		names = append(names, memory.Name)
	}
	return nil, option.faultf("--%s: no buffer or image has the name %s%s", option.Name, quote(name), choices(name, names))
}

func (n *Named) saveTo(name string) (action, error) {
	return func(_ io.Writer, report *Report) error {
		data, err := n.encode(name)
		report.Saved = append(report.Saved, File{name, data})
		return err
	}, n.canEncode(name)
}

// print writes one line for each element. It is a stored format, since .out files hold it.
func (n *Named) print(out io.Writer) error {
	buffered := bufio.NewWriter(out)
	var line []byte
	for i := range n.length() {
		line = append(n.appendElement(append(n.appendLabel(line[:0], i), " = "...), i), '\n')
		if _, err := buffered.Write(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// appendLabel writes NAME[INDEX] for a buffer, and NAME[X,Y] for an image.
func (n *Named) appendLabel(out []byte, index int) []byte {
	out = append(append(out, n.Name...), '[')
	rest := uint64(index)
	if n.image != nil {
		for _, extent := range n.extents[:len(n.extents)-1] {
			out, rest = append(strconv.AppendUint(out, rest%extent, 10), ','), rest/extent
		}
	}
	return append(strconv.AppendUint(out, rest, 10), ']')
}

// appendElement writes an element's scalars, with ? for one that is not wholly initialized.
func (n *Named) appendElement(out []byte, index int) []byte {
	for i, s := range n.scalars {
		if i > 0 {
			out = append(out, ',')
		}
		if n.isUnset(index, s) {
			out = append(out, '?')
		} else {
			out = numeric.AppendText(out, s.load(n.data[index*n.size:]), s.kind)
		}
	}
	return out
}

func (n *Named) isUnset(index int, s scalar) bool {
	unset := n.Unset()
	return unset != nil && s.load(unset[index*n.size:]) != 0
}

// countUnset returns how many elements are not wholly initialized.
func (n *Named) countUnset() (count int) {
	if n.Unset() == nil {
		return 0
	}
	for i := range n.length() {
		if slices.ContainsFunc(n.scalars, func(s scalar) bool { return n.isUnset(i, s) }) {
			count++
		}
	}
	return count
}

// Summary returns two lines on each buffer and image that a kernel could write: what it is, and how it starts.
func (p *Plan) Summary() string {
	const width = 100
	var text []byte
	for _, n := range p.Memory {
		if !n.written {
			continue
		}
		typeName, _, _ := n.Describe()
		text = fmt.Appendf(text, "%s: %s of %s", n.Name, spellExtents(n.extents), typeName)
		if count := n.countUnset(); count > 0 {
			text = fmt.Appendf(text, ", %d uninitialized", count)
		}
		line := []byte("\n")
		for i := range n.length() {
			longer := n.appendElement(append(line, "  "...), i)
			if len(longer) > width {
				if i == 0 {
					line = longer[:width]
				}
				line = append(line, "  ..."...)
				break
			}
			line = longer
		}
		text = append(append(text, line...), '\n')
	}
	return string(text)
}
