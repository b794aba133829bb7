package opencl

import (
	"fmt"
	"slices"

	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// targetOf describes a device as its kernels see it. get answers a query, or gives nil if the driver does not know it.
func targetOf(d *Device, get func(what uintptr) infoValue) *target.Target {
	t := &target.Target{
		Name: d.Name, Device: d.String() + ", " + d.Version,
		Versions:         languageVersions(d.CVersion, get(cl.DeviceOpenCLCAllVersions)),
		Extensions:       slices.Compact(slices.Sorted(slices.Values(d.Extensions))),
		MaxWorkGroupSize: d.MaxWorkGroupSize, MaxWorkItemSizes: d.MaxWorkItemSizes,
		LocalMemory: d.LocalMemory, ConstantMemory: d.MaxConstantBuffer, MaxConstantArgs: d.MaxConstantArgs, MaxParameterSize: d.MaxParameterSize,
	}
	for entry := range get(cl.DeviceOpenCLCFeatures).entries(nameVersionSize) {
		if name := entry[4:].text(); target.IsFeature(name) {
			t.Features = append(t.Features, name)
		}
	}
	target.Complete(t, d.Images, get(cl.DeviceProfile).text() == "FULL_PROFILE")
	for entry := range get(cl.DeviceSubGroupSizesIntel).entries(pointerSize) {
		if size := int(entry.number()); target.CheckSubGroupSize(size) == nil {
			t.SubGroupSizes = append(t.SubGroupSizes, size)
		}
	}
	// OpenCL has this size only for each kernel, so vendors' queries come first, and the most sub-groups last.
	sizes := []int{int(get(clDeviceWarpSizeNV).number()), int(get(clDeviceWavefrontWidthAMD).number())}
	if t.SubGroupSizes != nil {
		sizes = append(sizes, t.SubGroupSizes[(len(t.SubGroupSizes)-1)/2])
	}
	if most := get(cl.DeviceMaxNumSubGroups).number(); most != 0 {
		sizes = append(sizes, int(d.MaxWorkGroupSize/most))
	}
	if i := slices.IndexFunc(sizes, func(size int) bool { return target.CheckSubGroupSize(size) == nil }); i >= 0 {
		t.SubGroupSize = sizes[i]
	}
	return t
}

// nameVersionSize is that of a cl_name_version: a cl_uint and 64 characters.
const nameVersionSize = 68

// languageVersions takes the list of a 3.0 device. An older one has each version up to its newest, such as "OpenCL C 1.2 PoCL".
func languageVersions(newest string, list infoValue) []string {
	var listed []string
	for entry := range list.entries(nameVersionSize) {
		version := entry[:4].number()
		listed = append(listed, fmt.Sprintf("CL%d.%d", version>>22, version>>12&0x3FF))
	}
	major, minor := 1, 1
	_, _ = fmt.Sscanf(newest, "OpenCL C %d.%d", &major, &minor) // a 1.0 device has no answer
	upTo := max("CL1.1", fmt.Sprintf("CL%d.%d", major, minor))
	return slices.DeleteFunc(slices.Clone(target.All.Versions), func(version string) bool {
		if listed != nil {
			return !slices.Contains(listed, version)
		}
		return version > upTo
	})
}
