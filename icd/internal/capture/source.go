package capture

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/buildopts"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/msanrt"
)

// tree maps the host's files into a case's folder. It keeps how they lie to each other, so that each #include finds what it did.
type tree struct{ working, root string }

func newTree(paths []string) tree {
	working, _ := os.Getwd() // without one, relative paths stay as they are
	t := tree{working, working}
	for _, path := range paths {
		for !filepath.IsLocal(t.relative(path)) && t.root != filepath.Dir(t.root) {
			t.root = filepath.Dir(t.root)
		}
	}
	return t
}

func (t tree) relative(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.working, path)
	}
	relative, _ := filepath.Rel(t.root, path)
	return relative
}

// inCase gives a header that ends in .cl the same name, in a folder that a corpus passes over.
func (t tree) inCase(path string) string {
	return filepath.ToSlash(filepath.Join(".source", t.relative(path)))
}

// rehoming changes each header's whole path, as an #include or an option may have it, to that of its copy.
func (t tree) rehoming(headers []string) *strings.Replacer {
	var pairs []string
	for _, path := range headers {
		if filepath.IsAbs(path) {
			pairs = append(pairs, path, t.inCase(path))
		}
	}
	return strings.NewReplacer(pairs...)
}

// expectation matches the comments that `clvalidate test` would obey, which were not written for this launch.
var expectation = regexp.MustCompile(`(?m)//[ \t]*(expect:|embedded-only|origin[ \t\r]*(//|$))`)

// addSource adds the host's texts and headers, and then case.cl.
func (c *savedCase) addSource(r *Recorder, faults []core.Fault) error {
	units := c.Program.Binary.Units
	options, err := buildopts.Parse(units[0].Options, false)
	if err != nil || slices.ContainsFunc(units, func(u build.Unit) bool { return u.Options != units[0].Options }) {
		return cmp.Or(err, errors.New("the parts of its program were compiled with different options"))
	}
	if len(units) > 1 {
		c.remarks = append(c.remarks, "The program was linked from several texts, which are one here, so their own names may clash.")
	}
	var headers []string
	for _, unit := range units {
		headers = slices.AppendSeq(headers, maps.Keys(unit.Headers))
	}
	t := newTree(slices.Concat(options.IncludeDirs, headers))
	rehoming := t.rehoming(headers)
	copyOf := func(text []byte) []byte {
		return expectation.ReplaceAll([]byte(rehoming.Replace(string(text))), []byte("// (in the host) $1"))
	}
	names := map[string]string{}
	var includes strings.Builder
	for i, unit := range units {
		name := t.inCase(fmt.Sprintf("program-%d.cl", i+1))
		names[build.SourceName(i, len(units))], c.files[name] = name, copyOf(unit.Source)
		fmt.Fprintf(&includes, "#include \"%s\"\n", name)
		for path, header := range unit.Headers {
			names[path], c.files[t.inCase(path)] = t.inCase(path), copyOf(header)
		}
	}

	var text strings.Builder
	fmt.Fprintf(&text, "// A launch of '%s', captured by clvalidate exec. Once a fault is mended, take out its expectation.\n", c.Kernel.Name)
	for _, remark := range c.remarks {
		fmt.Fprintf(&text, "// %s\n", remark)
	}
	flags := c.flags(r, rehoming.Replace(units[0].Options))
	for _, folder := range append(options.IncludeDirs, ".") {
		flags = append(flags, "-I "+launch.Quote(t.inCase(folder)))
	}
	if slices.ContainsFunc(headers, filepath.IsAbs) {
		flags = append(flags, "-I .")
	}
	for _, line := range flags {
		fmt.Fprintf(&text, "// flags: %s\n", line)
	}
	fmt.Fprintf(&text, "// launch: %s\n", strings.Join(launch.Spell(c.options), "\n//   "))
	for _, fault := range faults {
		at := fault.PhysicalRange().Start
		fmt.Fprintf(&text, "// expect: %s in %s:%d\n", fault.Rule, names[at.File], at.Line)
	}
	c.files["case.cl"] = []byte(text.String() + includes.String())
	return nil
}

// werror matches the option that the platform does not obey, so that a case must not either.
var werror = regexp.MustCompile(`(^|\s)-Werror(\s|$)`)

// flags gives the case the build options, the device as the program saw it, and how the launch was run.
func (c *savedCase) flags(r *Recorder, options string) (lines []string) {
	language := unit.Open(c.Program.Program).Program.Dialect
	options = werror.ReplaceAllString(strings.NewReplacer("\n", " ", "\r", " ").Replace(options), " ")
	if options = strings.TrimSpace(options); options != "" {
		lines = append(lines, "--build-options "+launch.Quote(options))
	}
	if language.Target != nil {
		c.files["target.json"] = target.Encode(target.Device(language.Target))
		lines = append(lines, "--target target.json")
	}
	for flag, names := range map[string][]string{"--enable": language.Enabled, "--disable": language.Disabled} {
		if len(names) > 0 {
			lines = append(lines, flag+" "+strings.Join(names, ","))
		}
	}
	slices.Sort(lines)
	if language.SubGroupSize != 0 {
		lines = append(lines, fmt.Sprint("--sub-group-size ", language.SubGroupSize))
	}
	for _, definition := range r.defines {
		lines = append(lines, "-D "+launch.Quote(definition))
	}
	run := r.settings.Run
	if run.DataRaces {
		lines = append(lines, "--data-races")
	}
	if run.NaNs {
		lines = append(lines, "--nans")
	}
	if run.HaltOnError {
		lines = append(lines, "--halt-on-error")
	}
	if run.MaxSteps != 0 {
		lines = append(lines, fmt.Sprint("--max-steps ", run.MaxSteps))
	}
	if needed := c.bytes * memoryPerByte; needed > msanrt.DefaultMaxMemory {
		lines = append(lines, fmt.Sprint("--max-memory ", needed))
	}
	return lines
}
