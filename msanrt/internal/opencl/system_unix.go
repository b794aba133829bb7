//go:build ((linux && !android) || (darwin && !ios)) && (amd64 || arm64)

package opencl

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/ebitengine/purego"
)

const supported = true

// openLibrary loads the OpenCL library, and returns a way to find its functions.
func openLibrary() (find func(name string) (uintptr, error), err error) {
	name := "libOpenCL.so.1"
	if runtime.GOOS == "darwin" {
		name = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil && runtime.GOOS == "linux" {
		// Some vendors install only the name without a version.
		if other, otherErr := purego.Dlopen("libOpenCL.so", purego.RTLD_NOW|purego.RTLD_LOCAL); otherErr == nil {
			library, err = other, nil
		}
	}
	return func(name string) (uintptr, error) { return purego.Dlsym(library, name) }, err
}

func callC(address uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, args...)
	return result
}

// inherit passes a file to the child, and returns its descriptor there.
func inherit(child *exec.Cmd, file *os.File) uintptr {
	child.ExtraFiles = []*os.File{file}
	return 3
}

// prepareChild makes a crash of the driver end the process by its own signal,
// with no Go traceback and no core file. An interrupt is left to the parent.
func prepareChild(replies uintptr) {
	syscall.CloseOnExec(int(replies))
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	const defaultAction, ignore = 0, 1
	for _, signal := range []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT, syscall.SIGTRAP} {
		callLibc("signal", uintptr(signal), defaultAction)
	}
	callLibc("signal", uintptr(syscall.SIGINT), ignore)
}

// flushStreams empties C's stdio buffers, through which many drivers print.
func flushStreams() { callLibc("fflush", 0) }

func callLibc(name string, args ...uintptr) {
	if address, err := purego.Dlsym(purego.RTLD_DEFAULT, name); err == nil {
		callC(address, args...)
	}
}
