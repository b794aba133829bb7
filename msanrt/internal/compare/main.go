//go:build linux

// Command compare measures clvalidate beside clang, Oclgrind and PoCL, and how its cost grows.
// It runs from the project's root, and lives here because only this folder can reach a driver.
//
//	go run ./msanrt/internal/compare [check|large|run|races|native|device|harden|growth ...]
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// measure is one line of the comparison.
type measure struct {
	name string
	// isFaster says that the ratio is the peer's time over ours.
	isFaster bool
	rows     func(b bench) []row
}

type row struct {
	name       string
	ours, peer time.Duration
}

var measures = []measure{
	{"check", true, bench.check},
	{"large", true, bench.large},
	{"run", true, func(b bench) []row { return b.againstOclgrind() }},
	{"races", true, func(b bench) []row { return b.againstOclgrind("--data-races") }},
	{"native", false, func(b bench) []row { return b.againstPoCL() }},
	{"device", false, func(b bench) []row { return b.againstPoCL("--device", "portable") }},
	{"harden", false, bench.harden},
}

// bench is a scratch folder with the command in it.
type bench struct{ folder, command string }

func main() {
	log.SetFlags(0)
	folder := must(os.MkdirTemp("", "compare"))
	b := bench{folder, filepath.Join(folder, "clvalidate")}
	execute(".", "go", "build", "-o", b.command, "./cmd/clvalidate")
	wanted := func(name string) bool { return len(os.Args) == 1 || slices.Contains(os.Args[1:], name) }
	if wanted("growth") { // first, since a child's peak memory starts at its parent's
		b.growth()
	}
	for _, m := range measures {
		if wanted(m.name) {
			m.print(m.rows(b))
		}
	}
	check(os.RemoveAll(folder))
}

func (m measure) print(rows []row) {
	word, logSum := "slower", 0.0
	for _, r := range rows {
		ratio := r.ours.Seconds() / r.peer.Seconds()
		if m.isFaster {
			word, ratio = "faster", 1/ratio
		}
		logSum += math.Log(ratio)
		fmt.Printf("  %-12s %9.4f s   peer %9.4f s   %8.2f times %s\n", r.name, r.ours.Seconds(), r.peer.Seconds(), ratio, word)
	}
	fmt.Printf("%s: %.2f times %s\n", m.name, math.Exp(logSum/float64(len(rows))), word)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type usage struct {
	wall, cpu time.Duration
	peakBytes int64
	stderr    string
}

// execute runs a command that must succeed.
func execute(folder string, command ...string) usage {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = folder, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%.2000s", strings.Join(command, " "), err, &stderr)
	}
	state := cmd.ProcessState
	return usage{time.Since(start), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss << 10, stderr.String()}
}

func median(count int, sample func() time.Duration) time.Duration {
	times := make([]time.Duration, count)
	for i := range times {
		times[i] = sample()
	}
	slices.Sort(times)
	return times[count/2]
}
