package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/rules"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/msanrt"
)

// expectation is one thing that a comment says its line gets.
type expectation struct {
	launch.Word
	// severity is Error or Warning for a diagnostic, Note for an origin, and empty for a finding.
	severity diag.Severity
	rule     string
	met      bool
	// file and line are where the comment says it is, if not on its own line. A line of 0 is any.
	file string
	line int
}

// expectations holds what the comments of a case's files say.
type expectations struct {
	list []expectation
	// embeddedOnly says why a device cannot run the case, if it cannot.
	embeddedOnly string
}

// add reads one file's comments. A line can hold several, each after its own slashes.
func (e *expectations) add(comments []launch.Comment) error {
	for _, comment := range comments {
		for part := range strings.SplitSeq(comment.Text, "//") {
			part = strings.TrimSpace(part)
			if items, found := strings.CutPrefix(part, "expect:"); found {
				if err := e.addItems(comment.Word, items); err != nil {
					return err
				}
			} else if part == "origin" {
				e.list = append(e.list, expectation{Word: comment.Word, severity: diag.Note})
			} else if name, _, _ := strings.Cut(part, ":"); name == "embedded-only" {
				e.embeddedOnly = part
			}
		}
	}
	return nil
}

func (e *expectations) addItems(at launch.Word, items string) error {
	for item := range strings.SplitSeq(items, ",") {
		wanted := expectation{Word: at}
		words := strings.Fields(item)
		if len(words) > 0 && (words[0] == string(diag.Error) || words[0] == string(diag.Warning)) {
			wanted.severity, words = diag.Severity(words[0]), words[1:]
		}
		if len(words) > 2 && words[1] == "in" {
			wanted.locate(strings.Join(words[2:], " "))
			words = words[:1]
		}
		if len(words) != 1 {
			return at.Errorf("write an expectation as RULE, error RULE or warning RULE, perhaps with 'in FILE:LINE', and commas between several")
		}
		wanted.rule = words[0]
		if _, err := rules.Find(wanted.rule); err != nil {
			return at.Errorf("%v", err)
		}
		if wanted.rule == "data-race" || wanted.severity == "" && slices.Contains([]string{"barrier-divergence", "async-copy", "step-limit"}, wanted.rule) {
			e.embeddedOnly = "only the embedded engine finds " + wanted.rule
		}
		e.list = append(e.list, wanted)
	}
	return nil
}

// locate reads FILE or FILE:LINE.
func (e *expectation) locate(place string) {
	e.file = place
	if colon := strings.LastIndex(place, ":"); colon > 0 {
		if line, err := strconv.Atoi(place[colon+1:]); err == nil && line > 0 {
			e.file, e.line = place[:colon], line
		}
	}
}

// isAt matches another file by its path from the comment's own folder, or by the end of its path, as #include names it.
func (e *expectation) isAt(at diag.Location) bool {
	file := filepath.Clean(at.File)
	if e.file == "" {
		return e.At.Line == at.Line && filepath.Clean(e.At.File) == file
	}
	const slash = string(filepath.Separator)
	return (e.line == 0 || e.line == at.Line) &&
		(file == filepath.Join(filepath.Dir(e.At.File), e.file) || strings.HasSuffix(slash+file, slash+filepath.Clean(e.file)))
}

func (e *expectation) place() string {
	switch {
	case e.file == "":
		return "on this line"
	case e.line == 0:
		return "in " + e.file
	}
	return fmt.Sprintf("on line %d of %s", e.line, e.file)
}

// lookUp returns the expectations of a severity and a rule on the line of a diagnostic.
func (e *expectations) lookUp(d diag.Diagnostic, severity diag.Severity, rule string) (found []*expectation) {
	at := d.PhysicalRange().Start
	for i, wanted := range e.list {
		if wanted.severity == severity && rules.Covers(wanted.rule, rule) && wanted.isAt(at) {
			found = append(found, &e.list[i])
		}
	}
	return found
}

// meet marks what a diagnostic fulfils, and reports whether it was expected.
func (e *expectations) meet(d diag.Diagnostic, severity diag.Severity, rule string) bool {
	found := e.lookUp(d, severity, rule)
	for _, wanted := range found {
		wanted.met = true
	}
	return found != nil
}

func (e *expectations) meetFinding(finding msanrt.Finding) bool {
	for _, note := range finding.Notes {
		e.meet(note, diag.Note, "")
	}
	isWarned := finding.Severity == diag.Warning && e.meet(finding.Diagnostic, diag.Warning, finding.Rule)
	return e.meet(finding.Diagnostic, "", finding.Rule) || isWarned
}

// unmet describes what did not happen.
func (e *expectations) unmet(launched bool) (missing []diag.Diagnostic) {
	for _, wanted := range e.list {
		if wanted.met {
			continue
		}
		d := diag.Diagnostic{Location: wanted.At, Severity: diag.Error, Rule: "expectation", Excerpt: wanted.Excerpt, Length: len(wanted.Text)}
		switch wanted.severity {
		case diag.Note:
			d.Message = "no finding names this line as its origin"
		case "":
			d.Message = fmt.Sprintf("the run has no %s finding %s", wanted.rule, wanted.place())
			if !launched {
				d.Message = fmt.Sprintf("no launch was made, so there is no %s finding %s", wanted.rule, wanted.place())
				d.Detail = []string{fmt.Sprintf("a diagnostic of the check is written 'error %s' or 'warning %[1]s'", wanted.rule)}
			}
		default:
			d.Message = fmt.Sprintf("the check has no %s %s %s", wanted.rule, wanted.severity, wanted.place())
			if launched && ir.WarningOf(wanted.rule) != 0 {
				d.Message = fmt.Sprintf("the run has no %s %s %s", wanted.rule, wanted.severity, wanted.place())
			}
		}
		missing = append(missing, d)
	}
	return missing
}
