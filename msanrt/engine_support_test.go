package msanrt_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/msanrt"
	"github.com/clvalidate/clvalidate/rewriter"
)

// trial is a launch of the kernel k, whose first parameter is a buffer of ints that start as 0.
type trial struct {
	source                string
	global, local, offset []uint64
	// ints is the length of that buffer, and more has the other arguments.
	ints    int
	more    []msanrt.Arg
	options msanrt.Options
}

func sizes(values ...uint64) []uint64 { return values }

// inKernel wraps statements in a kernel that knows its ids.
func inKernel(body string) string {
	return "kernel void k(global int *g) { int i = get_global_id(0), l = get_local_id(0), n = get_local_size(0), w = get_group_id(0);\n" + body + "\n}"
}

func sanitizeForEngine(t testing.TB, source string) *rewriter.Sanitized {
	t.Helper()
	program, diagnostics, err := clvalidate.Sanitize("k.cl", []byte(source), clvalidate.Options{Std: "CL2.0"})
	require.NoError(t, err)
	require.NotNil(t, program, "%v", diagnostics)
	return program
}

func (tr trial) launch() (msanrt.Launch, *msanrt.Buffer) {
	buffer := clvalidate.BufferOf(make([]int32, max(tr.ints, 4)))
	return msanrt.Launch{Kernel: "k", Global: tr.global, Local: tr.local, Offset: tr.offset, Args: append([]msanrt.Arg{buffer}, tr.more...)}, buffer
}

func (tr trial) try(t testing.TB) (*msanrt.Result, []int32, error) {
	t.Helper()
	launch, buffer := tr.launch()
	result, err := msanrt.Run(t.Context(), sanitizeForEngine(t, tr.source), launch, tr.options)
	return result, clvalidate.ElementsOf[int32](buffer.Data), err
}

func (tr trial) run(t testing.TB) (*msanrt.Result, []int32) {
	t.Helper()
	result, ints, err := tr.try(t)
	require.NoError(t, err)
	return result, ints
}

// clean runs a kernel that must have no finding.
func (tr trial) clean(t testing.TB) []int32 {
	t.Helper()
	result, ints := tr.run(t)
	require.Empty(t, result.Findings)
	return ints
}

// placesOf lists each finding's line and rule.
func placesOf(result *msanrt.Result) (places []string) {
	for _, f := range result.Findings {
		places = append(places, fmt.Sprint(f.Line, " ", f.Rule))
	}
	return places
}

// marked lists the lines that end in a comment, whose text is the rule that is expected there.
func marked(source string) (places []string) {
	for i, line := range strings.Split(source, "\n") {
		if _, rule, found := strings.Cut(line, "// "); found {
			places = append(places, fmt.Sprint(i+1, " ", rule))
		}
	}
	return places
}

func onCores(count int, run func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(count))
	run()
}
