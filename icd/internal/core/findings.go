package core

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
	"github.com/clvalidate/clvalidate/msanrt"
)

// describe starts a finding about a call.
func (p *Platform) describe(site *callsite.Site, severity diag.Severity, rule, format string, args ...any) diag.Diagnostic {
	d := p.Sites.Describe(site)
	d.Severity, d.Rule, d.Message = severity, rule, fmt.Sprintf(format, args...)
	return d
}

// note points at another call, if the host's source has a line for it.
func (p *Platform) note(d *diag.Diagnostic, site *callsite.Site, format string, args ...any) {
	if lines := linesOf(p.Sites.Describe(site)); len(lines) > 0 {
		lines[0].Severity, lines[0].Message = diag.Note, fmt.Sprintf(format, args...)
		d.Notes = append(d.Notes, lines...)
	}
}

// linesOf lists the places of a site that have a line, innermost first.
func linesOf(site diag.Diagnostic) []diag.Diagnostic {
	callers := site.Notes
	if site.Notes = nil; site.Line == 0 {
		return slices.Clone(callers)
	}
	return append([]diag.Diagnostic{site}, callers...)
}

func (p *Platform) noteMade(d *diag.Diagnostic, g grave) {
	p.note(d, g.made, "the %s is made here", g.kind.Noun)
}

// report sends a finding about a call. Those with the same place, rule, call and variant count as one.
func (p *Platform) report(site *callsite.Site, d diag.Diagnostic, variant string) {
	key := fmt.Sprint(d.Location, d.Rule, site.Call, variant)
	if lines := linesOf(p.Sites.Describe(site)); len(lines) > 0 {
		key += fmt.Sprint(lines[0].Location)
	}
	p.haltIf(p.Reporter.Report(channel.Finding{Finding: msanrt.Finding{Diagnostic: d}, Key: key}).Halt)
}

func (p *Platform) haltIf(halt bool) {
	if halt {
		p.Process.Print(nil) // the host's output so far is not lost
		p.Reporter.Halt()
	}
}

// IsFinding reports whether a call's failure is worth a finding. A failed build is not, nor a query for what is absent.
func IsFinding(err error) bool {
	failure, described := errors.AsType[*cl.Error](err)
	return err != nil && (!described || !failure.Expected)
}

// Fail reports a call that fails, or a command that fails as it runs.
func (p *Platform) Fail(site *callsite.Site, err error) {
	status := cl.StatusOf(err)
	d := p.describe(site, diag.Warning, "api", "%s fails with %v: %v", site.Call, status, err)
	if released, found := errors.AsType[*ReleasedError](err); found {
		d.Severity, d.Rule = diag.Error, "released"
		p.note(&d, released.released, "its last release is here")
		p.noteMade(&d, released.grave)
	} else if _, fromHost := errors.AsType[cl.Status](err); !fromHost {
		// Work that was not done was not checked either, which must not pass for a clean run.
		d.Severity, d.Rule = diag.Error, "device"
	}
	p.report(site, d, status.Error())
}

func (p *Platform) reportLeaks() {
	objects := slices.SortedFunc(maps.Values(p.handles.live), func(a, b Object) int { return cmp.Compare(a.Head().Handle, b.Head().Handle) })
	for _, o := range objects {
		h := o.Head()
		if h.references == 0 {
			continue
		}
		d := p.describe(h.made, diag.Warning, "leak", "the %s from %s is never released", h.kind.Noun, h.made.Call)
		if h.references > 1 {
			d.Detail = append(d.Detail, fmt.Sprintf("it still has %d references", h.references))
		}
		p.report(h.made, d, "")
	}
}
