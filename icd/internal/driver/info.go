//go:build linux

package driver

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/clvalidate/clvalidate/icd/internal/info"
	"github.com/clvalidate/clvalidate/internal/ir/abi"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// hidden has parts of the names of the extensions that add functions or objects to the API, which the platform does not pass on.
var hidden = strings.Fields(`sharing _gl_ _egl_ d3d dx9 spir il_program command_buffer enqueue pipes unified_shared svm external semaphore
	fission partition content_size mipmap msaa import_memory host_ptr create_buffer create_command_queue terminate
	priority_hints throttle_hints initialize_memory planar_yuv packed_yuv motion_estimation accelerator`)

func isHidden(name string) bool {
	return slices.ContainsFunc(hidden, func(part string) bool { return strings.Contains(name, part) })
}

// The ranges of cl_platform_info and of cl_device_info: the core's, Khronos's extensions' and the vendors'.
var (
	platformQueries = [][2]uint32{{0x0900, 0x0907}, {0x0920, 0x0920}}
	deviceQueries   = [][2]uint32{{0x1000, 0x1075}, {0x4000, 0x4009}, {0x4030, 0x404C}, {0x4108, 0x4108}, {0x4231, 0x4233}}
)

// Describe returns what the driver says, less what is absent from the platform.
func (d *Device) Describe() *info.Device {
	described := &info.Device{Platform: d.ask("clGetPlatformInfo", d.Platform, platformQueries), Answers: d.ask("clGetDeviceInfo", d.ID, deviceQueries), Formats: d.formats}
	maps.Copy(described.Answers, info.EncodeAll(info.Absent))
	maps.Copy(described.Answers, info.EncodeAll(map[uint32]any{
		cl.DeviceSVMCapabilities:       described.Number(cl.DeviceSVMCapabilities) & cl.DeviceSVMCoarseGrainBuffer,
		cl.DeviceQueueOnHostProperties: uint64(cl.QueueOutOfOrderExecModeEnable | cl.QueueProfilingEnable),
		// The sanitized text counts on it, for sub-buffers too.
		cl.DeviceMemBaseAddrAlign: uint32(max(described.Number(cl.DeviceMemBaseAddrAlign), 8*abi.BufferAlign)),
	}))
	hide(described.Platform, cl.PlatformExtensions, cl.PlatformExtensionsWithVersion)
	hide(described.Answers, cl.DeviceExtensions, cl.DeviceExtensionsWithVersion)
	hide(described.Answers, 0, cl.DeviceOpenCLCFeatures)
	return described
}

func (d *Device) ask(function string, object uintptr, queries [][2]uint32) info.Answers {
	answers := info.Answers{}
	for _, bounds := range queries {
		for query := bounds[0]; query <= bounds[1]; query++ {
			if answer, err := d.Info(function, object, uintptr(query)); err == nil {
				answers[query] = answer
			}
		}
	}
	return answers
}

// hide takes the hidden names out of a text, and out of a list of cl_name_version.
func hide(answers info.Answers, text, list uint32) {
	if words, found := answers[text]; found {
		answers[text] = info.Encode(strings.Join(slices.DeleteFunc(strings.Fields(strings.TrimRight(string(words), "\x00")), isHidden), " "))
	}
	if entries, found := answers[list]; found {
		answers[list] = []byte{}
		for entry := range slices.Chunk(entries, binary.Size(info.NameVersion{})) {
			if !isHidden(string(entry)) {
				answers[list] = append(answers[list], entry...)
			}
		}
	}
}

func (d *Device) formats(flags uint64, imageType uint32) []info.Format {
	const most = 1024
	formats, count := make([]info.Format, most), new(uint32)
	flags &= cl.MemReadWrite | cl.MemReadOnly | cl.MemWriteOnly | cl.MemKernelReadAndWrite
	if d.Call("clGetSupportedImageFormats", d.Context, uintptr(cmp.Or(flags, cl.MemReadWrite)), uintptr(imageType), most, uintptr(unsafe.Pointer(&formats[0])), uintptr(unsafe.Pointer(count))) != nil {
		return nil
	}
	return slices.DeleteFunc(formats[:min(*count, most)], func(f info.Format) bool { return (&picture.Image{Order: f.Order, Type: f.Type}).PixelSize() == 0 })
}
