package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func repeated(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// chain fills the format with i+1 and i, for each i below count.
func chain(count int, format string) string {
	return repeated(count, func(i int) string { return fmt.Sprintf(format, i+1, i) })
}

func kernel(body string) string { return "kernel void k(global int *out) {\n" + body + "\n}\n" }

const (
	runOne  = "run k.cl --global 1 --arg out=4:fill=0"
	runMany = "run k.cl --global 1048576 --local 256 --arg out=4:fill=0"
)

// TestHostileInput gives each case far longer than it needs, to tell a hang from a slow machine.
func TestHostileInput(t *testing.T) {
	callTree := "int f0(int x) { return x + 1; }\n" + chain(60, "int f%d(int x) { return f%[2]d(x) + f%[2]d(x + 1); }") + kernel("*out = f60(*out);")
	typeTree := "typedef struct { char a; int b; } S0;\n" + chain(24, "typedef struct { S%[2]d a, b; } S%[1]d;")
	jumps := kernel(strings.Repeat("if (*out) goto in;\n", 20000) + "{\n" + repeated(20000, func(i int) string { return fmt.Sprintf("int v%d;", i) }) + "in: ; }")
	for name, c := range map[string]struct {
		source, command string
		status          int
		says            string
	}{
		"macro bomb":          {"#define A0 1+\n" + chain(40, "#define A%d A%[2]d A%[2]d") + kernel("*out = A40 1;"), "k.cl", 1, "[limit]"},
		"macro argument bomb": {"#define D(x) x x\n" + kernel(strings.Repeat("D(", 60)+";"+strings.Repeat(")", 60)), "k.cl", 1, "[limit]"},
		"pasting bomb":        {"#define J(x) x##x\n#define D(x) J(x)\nint " + strings.Repeat("D(", 60) + "a" + strings.Repeat(")", 60) + ";", "k.cl", 1, "[limit]"},
		"include loop":        {"#include \"k.cl\"\n", "k.cl", 1, "[limit]"},
		"include bomb":        {"#if __INCLUDE_LEVEL__ < 60\n#include \"k.cl\"\n#include \"k.cl\"\n#endif\n", "k.cl", 1, "[limit]"},
		"endless include":     {"#include \"/dev/zero\"\n", "k.cl", 1, "error"},
		"huge file":           {strings.Repeat("// "+strings.Repeat("x", 1020)+"\n", 17<<10), "k.cl", 1, "[limit]"},
		"deep parentheses":    {kernel("*out = " + strings.Repeat("(", 100000) + "1" + strings.Repeat(")", 100000) + ";"), "k.cl", 1, "[limit]"},
		"deep blocks":         {kernel(strings.Repeat("{", 100000) + strings.Repeat("}", 100000)), "k.cl", 1, "[limit]"},
		"long sum":            {kernel("*out = " + strings.Repeat("*out + ", 100000) + "1;"), "k.cl", 1, "[limit]"},
		"long else if":        {kernel(strings.Repeat("if (*out == 1) *out = 2; else ", 100000) + ";"), "k.cl", 1, "[limit]"},
		"deep calls":          {"int f0(void) { return 1; }\n" + chain(5000, "int f%d(void) { return f%d(); }"), "k.cl", 1, "[limit]"},
		"huge type":           {kernel("int a[1 << 20][1 << 20];"), "k.cl", 1, "[limit]"},
		"huge initializer":    {"constant int a[] = { [0 ... 100000000] = 1 };", "k.cl", 1, "[limit]"},
		"huge constant":       {"constant int a[200000000] = { 1 };\n" + kernel("*out = a[*out];"), "rewrite k.cl", 1, "[limit]"},
		"huge private array":  {kernel("int a[200000000]; a[*out] = 1; *out = a[0];"), runOne, 2, "memory budget"},
		"huge local array":    {kernel("local int a[200000000]; a[*out] = 1; *out = a[0];"), runOne, 2, "memory budget"},
		"type tree, hardened": {typeTree + kernel("*(global S24 *)out = *(global S24 *)(out + 1);"), "rewrite k.cl", 0, "_wcl_fits"},
		"type tree, run":      {typeTree + kernel("S24 s; *out = ((char *)&s)[*out];"), runOne, 2, "memory budget"},
		"jumps into a scope":  {jumps, "rewrite k.cl", 1, "[limit]"},
		"call tree, hardened": {callTree, "rewrite k.cl", 0, "_wcl_fn_f60"},
		"call tree, msan":     {callTree, "rewrite --msan k.cl", 0, "f60"},
		"call tree, run":      {callTree, runOne, 1, "[step-limit]"},
		"enormous launch":     {kernel(""), "run k.cl --global 4000000x4000000 --arg out=4", 2, "work-items"},
		"enormous group":      {kernel(""), "run k.cl --global 1048576 --local 1048576 --arg out=4", 2, "work-items"},
		"enormous buffer":     {kernel(""), "run k.cl --global 1 --arg out=100000000000", 2, "bytes"},
		"endless loop":        {kernel("for (;;) ++*out;"), runOne, 1, "[step-limit]"},
		"endless loops":       {kernel("for (int i = get_global_id(0); i >= 0; i = i * 3 & 255) ;"), runMany, 1, "[step-limit]"},
		"endless barriers":    {kernel("for (;;) barrier(CLK_LOCAL_MEM_FENCE);"), runMany, 1, "[step-limit]"},
		"endless faults":      {kernel("for (int i = 9; ; i |= 8) out[i] = 1;"), runMany, 1, "[step-limit]"},
		"endless clearing":    {kernel("for (;;) { int a[100000]; a[*out] = 1; }"), runOne, 1, "[step-limit]"},
		"deadlock":            {kernel("while (atomic_cmpxchg(out, 1, 2) != 1) ;"), runMany, 1, "[step-limit]"},
		"printf flood":        {kernel(`for (;;) printf("%4000d\n", 1);`), runMany, 1, "[step-limit]"},
		"empty printf flood":  {kernel(`for (;;) printf("%.0d", 0);`), runMany, 1, "[step-limit]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(folder, "k.cl"), []byte(c.source), 0o600))
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, "clvalidate", strings.Fields(c.command)...)
			cmd.Dir = folder
			output, err := cmd.CombinedOutput()
			status, err := statusOf(err)
			require.NoError(t, err)
			assert.Equal(t, c.status, status)
			assert.True(t, strings.Contains(string(output), c.says), "%.500s", output)
			peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
			assert.Less(t, peak, int64(2e9))
			t.Logf("%.1f s of CPU, %d MB", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak/1e6)
		})
	}
}
