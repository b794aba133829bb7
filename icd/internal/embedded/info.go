package embedded

import (
	"crypto/sha256"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/icd/internal/info"
	"github.com/clvalidate/clvalidate/internal/lang/buildopts"
	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

const (
	name          = "clvalidate"
	version       = "OpenCL 3.0 " + name
	openCLProfile = "FULL_PROFILE"
	// maxAllocation is just below what the engine can address in one object.
	maxAllocation = 4<<30 - 1<<20
)

// Describe returns what the host is told.
func (d *Device) Describe() *info.Device {
	answers := d.identity()
	for _, more := range []map[uint32]any{d.limits(), d.arithmetic(), d.images(), d.optionalFeatures(), info.Absent} {
		maps.Copy(answers, more)
	}
	return &info.Device{
		Answers: info.EncodeAll(answers), Formats: d.formats(),
		Platform: info.EncodeAll(map[uint32]any{
			cl.PlatformName: name, cl.PlatformVendor: name, cl.PlatformProfile: openCLProfile, cl.PlatformICDSuffixKHR: "CLV",
			cl.PlatformVersion: version, cl.PlatformNumericVersion: info.Version(3, 0),
			cl.PlatformExtensions: "cl_khr_icd", cl.PlatformExtensionsWithVersion: info.Versioned(info.Version(1, 0), "cl_khr_icd"),
			cl.PlatformHostTimerResolution: uint64(1),
		}),
	}
}

func (d *Device) has(name string) bool { return target.Lists(d.target, name) }

// with returns a value if the device has an extension or feature, and otherwise 0.
func with[T uint32 | uint64](d *Device, name string, value T) T {
	if d.has(name) {
		return value
	}
	return 0
}

func (d *Device) identity() map[uint32]any {
	device := name
	if d.settings.Target != nil {
		device += " (" + d.target.Name + ")"
	}
	languages := info.Versioned(info.Version(1, 0), "OpenCL C")
	for _, text := range d.target.Versions {
		v, _ := buildopts.ParseVersion(text) // the target is valid
		languages = append(languages, info.Versioned(info.Version(uint32(v/100), uint32(v/10%10)), "OpenCL C")...)
	}
	extensions := append(slices.Clone(d.target.Extensions), "cl_khr_device_uuid", "cl_khr_icd", "cl_khr_suggested_local_work_size")
	versioned := info.Versioned(info.Version(1, 0), extensions...)
	if i := slices.Index(extensions, "cl_khr_integer_dot_product"); i >= 0 {
		versioned[i].Version = info.Version(2, 0)
	}
	return map[uint32]any{
		// Hosts take their usual path for a GPU, and some refuse a CPU.
		cl.DeviceType: uint64(cl.DeviceTypeGPU),
		cl.DeviceName: device, cl.DeviceVendor: name, cl.DeviceVendorID: uint32(0), cl.DeviceProfile: openCLProfile,
		cl.DeviceVersion: version, cl.DeviceNumericVersion: info.Version(3, 0), cl.DriverVersion: "1.0",
		cl.DeviceLatestConformanceVersionPassed: "v0000-01-01-00",
		cl.DeviceOpenCLCVersion:                 "OpenCL C 1.2 " + name, cl.DeviceOpenCLCAllVersions: languages,
		cl.DeviceOpenCLCFeatures: info.Versioned(info.Version(3, 0), d.target.Features...),
		cl.DeviceExtensions:      strings.Join(extensions, " "), cl.DeviceExtensionsWithVersion: versioned,
		cl.DeviceAvailable: true, cl.DeviceCompilerAvailable: true, cl.DeviceLinkerAvailable: true,
		cl.DeviceEndianLittle: true, cl.DeviceAddressBits: uint32(64), cl.DeviceErrorCorrectionSupport: false,
		cl.DeviceHostUnifiedMemory: false, cl.DevicePreferredInteropUserSync: true, cl.DeviceReferenceCount: uint32(1),
		cl.DeviceExecutionCapabilities:    uint64(cl.ExecKernel | cl.ExecNativeKernel),
		cl.DeviceQueueOnHostProperties:    uint64(cl.QueueOutOfOrderExecModeEnable | cl.QueueProfilingEnable),
		cl.DeviceProfilingTimerResolution: uint64(1),
		cl.DeviceUUIDKHR:                  uuidOf(device), cl.DriverUUIDKHR: uuidOf(version),
		cl.DeviceLUIDValidKHR: false, cl.DeviceLUIDKHR: [8]byte{}, cl.DeviceNodeMaskKHR: uint32(0),
	}
}

// uuidOf gives a name the same identifier in every process.
func uuidOf(name string) [16]byte {
	sum := sha256.Sum256([]byte(name))
	return [16]byte(sum[:16])
}

func (d *Device) limits() map[uint32]any {
	t := d.target
	largest := min(d.memory, maxAllocation)
	return map[uint32]any{
		cl.DeviceMaxComputeUnits: uint32(runtime.GOMAXPROCS(0)), cl.DeviceMaxClockFrequency: uint32(1000),
		cl.DeviceMaxWorkItemDimensions: uint32(3), cl.DeviceMaxWorkItemSizes: t.MaxWorkItemSizes, cl.DeviceMaxWorkGroupSize: t.MaxWorkGroupSize,
		cl.DevicePreferredWorkGroupSizeMultiple: uint64(t.SubGroupSize),
		cl.DeviceGlobalMemSize:                  d.memory, cl.DeviceMaxMemAllocSize: largest,
		cl.DeviceGlobalMemCacheType: uint32(cl.ReadWriteCache), cl.DeviceGlobalMemCachelineSize: uint32(64), cl.DeviceGlobalMemCacheSize: uint64(1 << 20),
		cl.DeviceLocalMemType: uint32(cl.Local), cl.DeviceLocalMemSize: t.LocalMemory,
		cl.DeviceMaxConstantBufferSize: min(t.ConstantMemory, largest), cl.DeviceMaxConstantArgs: uint32(t.MaxConstantArgs),
		cl.DeviceMaxParameterSize: t.MaxParameterSize, cl.DevicePrintfBufferSize: uint64(16 << 20),
		cl.DeviceMemBaseAddrAlign: uint32(8 * core.Alignment), cl.DeviceMinDataTypeAlignSize: uint32(core.Alignment),
	}
}

func (d *Device) arithmetic() map[uint32]any {
	const ieee = cl.FPDenorm | cl.FPInfNaN | cl.FPRoundToNearest | cl.FPRoundToZero | cl.FPRoundToInf | cl.FPFMA
	one, doubles, halves := uint32(1), with(d, "cl_khr_fp64", uint32(1)), with(d, "cl_khr_fp16", uint32(1))
	return map[uint32]any{
		cl.DeviceSingleFPConfig: uint64(ieee | cl.FPCorrectlyRoundedDivideSqrt),
		cl.DeviceDoubleFPConfig: uint64(doubles * ieee), cl.DeviceHalfFPConfig: uint64(halves * ieee),
		cl.DevicePreferredVectorWidthChar: one, cl.DevicePreferredVectorWidthShort: one, cl.DevicePreferredVectorWidthInt: one,
		cl.DevicePreferredVectorWidthLong: one, cl.DevicePreferredVectorWidthFloat: one,
		cl.DevicePreferredVectorWidthDouble: doubles, cl.DevicePreferredVectorWidthHalf: halves,
		cl.DeviceNativeVectorWidthChar: one, cl.DeviceNativeVectorWidthShort: one, cl.DeviceNativeVectorWidthInt: one,
		cl.DeviceNativeVectorWidthLong: one, cl.DeviceNativeVectorWidthFloat: one,
		cl.DeviceNativeVectorWidthDouble: doubles, cl.DeviceNativeVectorWidthHalf: halves,
	}
}

func (d *Device) images() map[uint32]any {
	size := func(value uint64) uint64 { return with(d, target.Images, value) }
	count := func(value uint32) uint32 { return with(d, target.Images, value) }
	alignment := with(d, "cl_khr_image2d_from_buffer", uint32(1))
	return map[uint32]any{
		cl.DeviceImageSupport: d.has(target.Images), cl.DeviceMaxSamplers: count(32),
		cl.DeviceMaxReadImageArgs: count(128), cl.DeviceMaxWriteImageArgs: count(64),
		cl.DeviceMaxReadWriteImageArgs: with(d, "__opencl_c_read_write_images", uint32(64)),
		cl.DeviceImage2DMaxWidth:       size(16384), cl.DeviceImage2DMaxHeight: size(16384),
		cl.DeviceImage3DMaxWidth: size(2048), cl.DeviceImage3DMaxHeight: size(2048), cl.DeviceImage3DMaxDepth: size(2048),
		cl.DeviceImageMaxBufferSize: size(1 << 27), cl.DeviceImageMaxArraySize: size(2048),
		cl.DeviceImagePitchAlignment: alignment, cl.DeviceImageBaseAddressAlignment: alignment,
	}
}

func (d *Device) formats() func(flags uint64, imageType uint32) []info.Format {
	plain := sync.OnceValue(func() []info.Format { return d.listFormats(false) })
	flat := sync.OnceValue(func() []info.Format { return d.listFormats(d.has("cl_khr_depth_images")) })
	return func(_ uint64, imageType uint32) []info.Format {
		if imageType == cl.MemObjectImage2D || imageType == cl.MemObjectImage2DArray {
			return flat()
		}
		return plain()
	}
}

func (d *Device) listFormats(takesDepth bool) (formats []info.Format) {
	for order := picture.R; order <= picture.ABGR && d.has(target.Images); order++ {
		for channel := picture.SNormInt8; channel <= picture.UNormInt101010x2; channel++ {
			im := picture.Image{Shape: types.Image2D, Order: order, Type: channel}
			if order == picture.Depth && takesDepth {
				im.Shape = types.Image2DDepth
			}
			if im.ValidateFormat() == nil && isOffered(&im) {
				formats = append(formats, info.Format{Order: order, Type: channel})
			}
		}
	}
	return formats
}

// isOffered leaves out the formats whose layout the specification leaves in doubt, and those that it does not allow in the API.
func isOffered(im *picture.Image) bool {
	switch im.Order {
	case picture.Rx, picture.RGx, picture.RGBx, picture.SRGB, picture.SRGBx:
		return false
	case picture.RGB:
		return im.Type == picture.UNormShort565 || im.Type == picture.UNormShort555 || im.Type == picture.UNormInt101010
	case picture.BGRA, picture.ARGB, picture.ABGR:
		return im.PixelSize() == 4
	}
	return true
}

func (d *Device) optionalFeatures() map[uint32]any {
	const orders = cl.DeviceAtomicOrderRelaxed | cl.DeviceAtomicScopeWorkGroup
	atomics := with(d, "__opencl_c_atomic_order_acq_rel", uint64(cl.DeviceAtomicOrderAcqRel)) |
		with(d, "__opencl_c_atomic_order_seq_cst", uint64(cl.DeviceAtomicOrderSeqCst)) |
		with(d, "__opencl_c_atomic_scope_device", uint64(cl.DeviceAtomicScopeDevice)) |
		with(d, "__opencl_c_atomic_scope_all_devices", uint64(cl.DeviceAtomicScopeAllDevices))
	variables := with(d, "__opencl_c_program_scope_global_variables", uint64(4<<20))
	answers := map[uint32]any{
		cl.DeviceSVMCapabilities: uint64(cl.DeviceSVMCoarseGrainBuffer), cl.DeviceNonUniformWorkGroupSupport: true,
		cl.DeviceAtomicMemoryCapabilities:         orders | atomics,
		cl.DeviceAtomicFenceCapabilities:          orders | cl.DeviceAtomicOrderAcqRel | cl.DeviceAtomicScopeWorkItem | atomics,
		cl.DevicePreferredPlatformAtomicAlignment: uint32(0), cl.DevicePreferredGlobalAtomicAlignment: uint32(0), cl.DevicePreferredLocalAtomicAlignment: uint32(0),
		cl.DeviceMaxGlobalVariableSize: variables, cl.DeviceGlobalVariablePreferredTotalSize: variables,
		cl.DeviceGenericAddressSpaceSupport:          d.has("__opencl_c_generic_address_space"),
		cl.DeviceWorkGroupCollectiveFunctionsSupport: d.has("__opencl_c_work_group_collective_functions"),
		cl.DeviceMaxNumSubGroups:                     with(d, "__opencl_c_subgroups", uint32(max(d.target.MaxWorkGroupSize/uint64(d.target.SubGroupSize), 1))),
		cl.DeviceSubGroupIndependentForwardProgress:  d.has("cl_khr_subgroups"),
	}
	if d.has("cl_khr_integer_dot_product") {
		answers[cl.DeviceIntegerDotProductCapabilitiesKHR] = uint64(cl.DeviceIntegerDotProductInput4x8BitKHR | cl.DeviceIntegerDotProductInput4x8BitPackedKHR)
		answers[cl.DeviceIntegerDotProductAccelerationProperties8BitKHR] = [6]uint32{}
		answers[cl.DeviceIntegerDotProductAccelerationProperties4x8BitPackedKHR] = [6]uint32{}
	}
	if d.has("cl_ext_float_atomics") {
		const all = uint64(cl.DeviceGlobalFPAtomicLoadStoreEXT | cl.DeviceGlobalFPAtomicAddEXT | cl.DeviceGlobalFPAtomicMinMaxEXT |
			cl.DeviceLocalFPAtomicLoadStoreEXT | cl.DeviceLocalFPAtomicAddEXT | cl.DeviceLocalFPAtomicMinMaxEXT)
		answers[cl.DeviceSingleFPAtomicCapabilitiesEXT] = all
		answers[cl.DeviceDoubleFPAtomicCapabilitiesEXT] = with(d, "cl_khr_fp64", all)
		answers[cl.DeviceHalfFPAtomicCapabilitiesEXT] = with(d, "cl_khr_fp16", all)
	}
	if d.has("cl_intel_required_subgroup_size") {
		sizes := []uint64{}
		for _, size := range d.target.SubGroupSizes {
			sizes = append(sizes, uint64(size))
		}
		answers[cl.DeviceSubGroupSizesIntel] = sizes
	}
	return answers
}
