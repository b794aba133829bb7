package main

import "runtime/debug"

// release is set by the linker in release builds.
var release string

// version returns the release, or else what the Go toolchain recorded of the module.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
