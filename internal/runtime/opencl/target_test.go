package opencl

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

func nameVersion(name string, major, minor uint32) infoValue {
	entry := make(infoValue, nameVersionSize)
	binary.LittleEndian.PutUint32(entry, major<<22|minor<<12)
	copy(entry[4:], name)
	return entry
}

func TestTheTargetOfADevice(t *testing.T) {
	answers := map[uintptr]infoValue{cl.DeviceProfile: infoValue("FULL_PROFILE\x00"), clDeviceWavefrontWidthAMD: {64, 0, 0, 0}}
	get := func(what uintptr) infoValue { return answers[what] }
	old := targetOf(&Device{CVersion: "OpenCL C 2.0 ", Images: true, Extensions: []string{"cl_khr_fp64", "cl_amd_assembly_program"}}, get)
	assert.Equal(t, []string{"CL1.1", "CL1.2", "CL2.0"}, old.Versions)
	assert.Equal(t, []string{"__opencl_c_fp64", target.Images, target.Int64}, old.Features)
	assert.Equal(t, 64, old.SubGroupSize)
	assert.True(t, old.InlineAssembly)

	answers = map[uintptr]infoValue{
		cl.DeviceOpenCLCAllVersions: append(nameVersion("OpenCL C", 1, 2), nameVersion("OpenCL C", 3, 0)...),
		cl.DeviceOpenCLCFeatures:    nameVersion("__opencl_c_subgroups", 3, 0),
		cl.DeviceSubGroupSizesIntel: {0: 8, 8: 16, 16: 32, 23: 0},
	}
	recent := targetOf(&Device{CVersion: "OpenCL C 1.2 "}, get)
	assert.Equal(t, []string{"CL1.2", "CL3.0"}, recent.Versions)
	assert.Equal(t, []string{"__opencl_c_subgroups"}, recent.Features)
	assert.Equal(t, []int{8, 16, 32}, recent.SubGroupSizes)
	assert.Equal(t, 16, recent.SubGroupSize)
}
