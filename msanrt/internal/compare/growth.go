//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func repeated(count int, part func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(part(i))
	}
	return text.String()
}

func numbered(count int, format string) string {
	return repeated(count, func(i int) string { return fmt.Sprintf(format, i, i+1) })
}

func kernel(body string) string {
	return "kernel void k(global int *out) {\nint x = get_global_id(0), a[4] = { 0 };\n" + body + "out[get_global_id(0)] = x + a[1];\n}\n"
}

const oneGroup = "--global 64 --arg out=64:fill=1"

// dimension is one way in which a program or a launch can be large.
type dimension struct {
	name  string
	usual int
	make  func(n int) (source, launch string)
}

var dimensions = []dimension{
	{"source length, in kernels", 500, func(n int) (string, string) {
		return numbered(n, "kernel void k%d(global int *out) {\nlocal int t[64];\nt[get_local_id(0)] = %d;\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[get_global_id(0)] = t[0];\n}\n") + kernel(""), oneGroup
	}},
	{"functions", 500, func(n int) (string, string) {
		return numbered(n, "int f%d(int *p, int x) { return p[x & 3] += %d; }\n") + kernel(numbered(n, "x += f%d(a, x + %d);\n")), oneGroup
	}},
	{"statements in a function", 2000, func(n int) (string, string) {
		return kernel(numbered(n, "int v%d; if (x & 1) v%[1]d = out[%d & 63]; else v%[1]d = 1; x += v%[1]d;\n")), oneGroup
	}},
	{"call depth", 100, func(n int) (string, string) {
		return "int f0(int *p) { return *p; }\n" + numbered(n, "int f%[2]d(int *p) { int own[2] = { *p, 1 }; return f%[1]d(own) + 1; }\n") +
			kernel(fmt.Sprintf("x = f%d(a);\n", n)), oneGroup
	}},
	{"fan-out, in calls of one function", 500, func(n int) (string, string) {
		return "int f(int *p, int x) { return p[x & 1]; }\n" + kernel(numbered(n, "int own%d[2] = { x, %d }; x += f(own%[1]d, x);\n")), oneGroup
	}},
	{"pointer arguments", 50, func(n int) (string, string) {
		return "int f(global int *p) { return *p; }\nkernel void k(" + numbered(n, "global int *p%[2]d, ") + "global int *out) {\nint x = 0;\n" +
			numbered(n, "x += f(p%[2]d);\n") + "out[get_global_id(0)] = x;\n}\n", oneGroup + numbered(n, " --arg p%[2]d=4:fill=1")
	}},
	{"work-items", 2000000, func(n int) (string, string) {
		return "kernel void k(global int *out) { int x = get_global_id(0); for (int i = 0; i < 50; i++) x = x * 3 + out[i]; if (x == 1) out[63] = x; }",
			fmt.Sprintf("--global %d --arg out=64:fill=1", n)
	}},
	{"buffer size, in elements", 5000000, func(n int) (string, string) {
		return fmt.Sprintf("kernel void k(global int *out) { for (int i = get_global_id(0); i < %d; i += 4096) out[i] = i; }", n),
			fmt.Sprintf("--global 4096 --arg out=%d", n)
	}},
}

// growth prints CPU time and peak memory at the usual size and at ten times it.
func (b bench) growth() {
	fmt.Println("| dimension | usual size | check | rewrite | rewrite --msan | run |\n| --- | --- | --- | --- | --- | --- |")
	for _, d := range dimensions {
		fmt.Printf("| %s | %d |", d.name, d.usual)
		for _, command := range []string{"", "rewrite", "rewrite --msan", "run --kernel k"} {
			var cpu [2]time.Duration
			var peak [2]int64
			for i, n := range []int{d.usual, 10 * d.usual} {
				source, launch := d.make(n)
				check(os.WriteFile(filepath.Join(b.folder, "k.cl"), []byte(source), 0o600))
				if !strings.HasPrefix(command, "run") {
					launch = ""
				}
				cpu[i] = median(3, func() time.Duration {
					used := execute(b.folder, append([]string{b.command}, strings.Fields(command+" k.cl "+launch)...)...)
					peak[i] = used.peakBytes
					return used.cpu
				})
			}
			fmt.Printf(" %d → %d ms, %d → %d MB |", cpu[0].Milliseconds(), cpu[1].Milliseconds(), peak[0]/1e6, peak[1]/1e6)
		}
		fmt.Println()
	}
}
