package launch

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
)

// Mismatch says that a buffer or an image does not hold what an --expect says.
type Mismatch struct {
	// Diagnostic is at the option, which has no place if it is on a command line.
	diag.Diagnostic
	// Update is the file that would meet the expectation, or nil if no file can.
	Update *File
}

// tolerance allows a difference of abs, plus rel times the expected magnitude, plus ulp steps of the type there.
type tolerance struct{ abs, rel, ulp float64 }

func parseTolerance(words []string) (t tolerance, err error) {
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		part := map[string]*float64{"abs": &t.abs, "rel": &t.rel, "ulp": &t.ulp}[key]
		if part == nil {
			return t, unknownWord(word, "abs", "rel", "ulp")
		}
		if *part, err = strconv.ParseFloat(value, 64); err != nil || !(*part >= 0 && *part <= math.MaxFloat64) {
			return t, fmt.Errorf("%s is no tolerance, such as abs=1e-6, rel=0.001 or ulp=4", quote(word))
		}
	}
	return t, nil
}

func (t tolerance) allows(got, want uint64, kind types.Kind) bool {
	g, w := valueOf(got, kind), valueOf(want, kind)
	difference, step := math.Abs(g-w), 1.0
	switch {
	case kind.IsInteger() && less(got, want, kind):
		difference = float64(want - got)
	case kind.IsInteger():
		difference = float64(got - want)
	case math.IsNaN(g+w) || math.IsInf(g, 0) || math.IsInf(w, 0):
		return g == w || math.IsNaN(g) && math.IsNaN(w)
	default:
		magnitude := want &^ (1 << (kind.Bits() - 1))
		step = valueOf(magnitude+1, kind) - math.Abs(w)
		if math.IsInf(step, 0) {
			step = math.Abs(w) - valueOf(magnitude-1, kind)
		}
	}
	return difference <= t.abs+t.rel*math.Abs(w)+t.ulp*step
}

// blank returns memory of the same name, type and size that has no contents yet.
func (n *Named) blank() *Named {
	return &Named{Name: n.Name, array: array{element: n.element, extents: n.extents}, format: n.format}
}

func (b *binder) expect(got *Named, text string, option Option) (action, error) {
	r, err := parseRecipe(got.Name, text, option.Dir)
	if err != nil {
		return nil, err
	}
	allowed, err := parseTolerance(r.others)
	switch {
	case err != nil:
		return nil, err
	case r.source == "":
		return nil, errors.New("the contents are missing, such as values=1,2,3, fill=0 or @expected.npy")
	case r.source == fromFile && r.extents != nil:
		return nil, errors.New("a file is compared whole, so it takes no length")
	case r.source == fromFile:
		return func(_ io.Writer, report *Report) error { return b.compareFile(got, r.detail, allowed, option, report) }, got.canEncode(r.detail)
	case r.extents == nil:
		r.extents = got.extents
	case job.Product(r.extents...) > uint64(got.length()) || job.Product(r.extents...) == 0:
		return nil, fmt.Errorf("the length must be from 1 to %d, not %s", got.length(), spellExtents(r.extents))
	}
	want := got.blank()
	return func(_ io.Writer, report *Report) error {
		if message, detail := compare(got, want, allowed); message != "" {
			report.mismatch(option, message, detail, nil)
		}
		return nil
	}, want.generate(r, b.memory)
}

// compareFile reads the file only now, and takes a missing or unfit one for a mismatch that an update can mend.
func (b *binder) compareFile(got *Named, name string, allowed tolerance, option Option, report *Report) error {
	encoded, err := got.encode(name)
	if err != nil {
		return err
	}
	var update *File
	if got.countUnset() == 0 {
		update = &File{name, encoded}
	}
	if extension(name) == ".png" {
		// Only what a PNG keeps of the result can be compared with one.
		rounded := *got
		decoded, err := decodePNG(encoded, *newBudget(math.MaxInt))
		if err != nil {
			return err
		}
		if err := rounded.loadPNG(decoded, newBudget(math.MaxInt)); err != nil {
			return err
		}
		got = &rounded
	}
	want := got.blank()
	file, err := readData(b.files, name, *newBudget(b.memory.limit))
	if err == nil {
		err = want.load(file, newBudget(b.memory.limit))
	}
	if err != nil {
		report.mismatch(option, fmt.Sprintf("'%s' cannot be compared: %v", got.Name, err), nil, update)
	} else if message, detail := compare(got, want, allowed); message != "" {
		report.mismatch(option, message, detail, update)
	}
	return nil
}

func (r *Report) mismatch(option Option, message string, detail []string, update *File) {
	r.Mismatches = append(r.Mismatches, Mismatch{diag.Diagnostic{
		Location: option.At, Severity: diag.Error, Rule: "expectation", Message: message, Excerpt: option.Excerpt, Detail: detail,
	}, update})
}

// compare describes the first few elements of want that got does not match, or returns "".
func compare(got, want *Named, allowed tolerance) (message string, detail []string) {
	const shown = 8
	count := 0
	for i := range want.length() {
		if !slices.ContainsFunc(got.scalars, func(s scalar) bool {
			return got.isUnset(i, s) || !allowed.allows(s.load(got.data[i*got.size:]), s.load(want.data[i*got.size:]), s.kind)
		}) {
			continue
		}
		count++
		if count <= shown {
			detail = append(detail, fmt.Sprintf("%s is %s, expected %s", got.appendLabel(nil, i), got.appendElement(nil, i), want.appendElement(nil, i)))
		}
	}
	if count == 0 {
		return "", nil
	}
	return fmt.Sprintf("'%s' is not as expected in %d of %d elements", got.Name, count, want.length()), detail
}
