// Package embedded is the device that runs kernels on the embedded engine.
//
// Its memory is the window that the host maps, so kernels work on the host's bytes in place.
package embedded

import (
	"cmp"
	"context"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/ir/marker"
	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/runtime/memory"
	"github.com/clvalidate/clvalidate/internal/runtime/profile"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
	"github.com/clvalidate/clvalidate/msanrt"
	"github.com/clvalidate/clvalidate/rewriter"
)

// Device implements core.Device.
type Device struct {
	settings channel.Settings
	// target is what the host is told, with every limit stated.
	target *target.Target
	memory uint64
	// Coverage is nil unless that is asked for.
	Coverage Coverage
}

// Coverage returns the profile that a program's launches add to, and what frees it.
type Coverage func(*build.Executable, *marker.Table) (_ *profile.Profile, release func(), _ error)

// New makes a device for a machine with so many bytes of memory.
func New(settings channel.Settings, machineMemory uint64) *Device {
	const least = 2 << 30
	return &Device{settings: settings, target: targetOf(settings), memory: cmp.Or(uint64(settings.Run.MaxMemory), max(machineMemory/2&^(1<<20-1), least))}
}

// Load implements core.Device.
func (d *Device) Load(executable *build.Executable) (core.Loaded, error) {
	sanitized, refusals := rewriter.Sanitize(executable.Program)
	if sanitized == nil {
		return nil, build.Refused(refusals)
	}
	p := &program{device: d, instance: msanrt.Load(sanitized), release: func() {}}
	if d.Coverage != nil {
		var err error
		if p.profile, p.release, err = d.Coverage(executable, unit.Open(sanitized).Markers()); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Settle implements core.Device. Nothing is ever left to do.
func (d *Device) Settle() error { return nil }

// Allocate implements core.Device.
func (d *Device) Allocate(owner *core.Memory, window []byte, initialized bool) (core.Storage, error) {
	return core.NewHostStorage(owner, window, initialized), nil
}

type program struct {
	device   *Device
	instance *msanrt.Program
	profile  *profile.Profile
	release  func()
}

func (p *program) MaxGroupSize(*build.Kernel) uint64 { return p.device.target.MaxWorkGroupSize }

func (p *program) Release() { p.release() }

func (p *program) Launch(launch *core.Launch) (*core.Outcome, error) {
	j := launch.Job(p.device.settings.Run.Job(), viewOf)
	j.Profile = p.profile
	outcome, findings, err := unit.Open(p.instance).Execute(context.Background(), launch.Kernel.Name, j)
	if err != nil {
		return nil, err
	}
	return launch.OutcomeOf(outcome, findings, viewOf), nil
}

func viewOf(m *core.Memory) memory.View {
	return memory.View{Allocation: m.Storage().(core.HostStorage).Allocation, Offset: m.Offset, Size: m.Size}
}

func (p *program) Variable(v *ast.Symbol) *memory.Allocation {
	return unit.Open(p.instance).Statics().Find(v)
}

func (p *program) FollowsPointers(k *build.Kernel) bool {
	return unit.Open(p.instance).FollowsPointers(k.Name, p.device.settings.Run.Job())
}
