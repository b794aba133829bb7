package cl

// The values of cl_platform_info.
const (
	PlatformProfile               = 0x0900
	PlatformVersion               = 0x0901
	PlatformName                  = 0x0902
	PlatformVendor                = 0x0903
	PlatformExtensions            = 0x0904
	PlatformHostTimerResolution   = 0x0905
	PlatformNumericVersion        = 0x0906
	PlatformExtensionsWithVersion = 0x0907
)

// The values of cl_device_type.
const (
	DeviceTypeDefault     = 1 << 0
	DeviceTypeCPU         = 1 << 1
	DeviceTypeGPU         = 1 << 2
	DeviceTypeAccelerator = 1 << 3
	DeviceTypeCustom      = 1 << 4
	DeviceTypeAll         = 0xFFFFFFFF
)

// The values of cl_device_info.
const (
	DeviceType                                = 0x1000
	DeviceVendorID                            = 0x1001
	DeviceMaxComputeUnits                     = 0x1002
	DeviceMaxWorkItemDimensions               = 0x1003
	DeviceMaxWorkGroupSize                    = 0x1004
	DeviceMaxWorkItemSizes                    = 0x1005
	DevicePreferredVectorWidthChar            = 0x1006
	DevicePreferredVectorWidthShort           = 0x1007
	DevicePreferredVectorWidthInt             = 0x1008
	DevicePreferredVectorWidthLong            = 0x1009
	DevicePreferredVectorWidthFloat           = 0x100A
	DevicePreferredVectorWidthDouble          = 0x100B
	DeviceMaxClockFrequency                   = 0x100C
	DeviceAddressBits                         = 0x100D
	DeviceMaxReadImageArgs                    = 0x100E
	DeviceMaxWriteImageArgs                   = 0x100F
	DeviceMaxMemAllocSize                     = 0x1010
	DeviceImage2DMaxWidth                     = 0x1011
	DeviceImage2DMaxHeight                    = 0x1012
	DeviceImage3DMaxWidth                     = 0x1013
	DeviceImage3DMaxHeight                    = 0x1014
	DeviceImage3DMaxDepth                     = 0x1015
	DeviceImageSupport                        = 0x1016
	DeviceMaxParameterSize                    = 0x1017
	DeviceMaxSamplers                         = 0x1018
	DeviceMemBaseAddrAlign                    = 0x1019
	DeviceMinDataTypeAlignSize                = 0x101A
	DeviceSingleFPConfig                      = 0x101B
	DeviceGlobalMemCacheType                  = 0x101C
	DeviceGlobalMemCachelineSize              = 0x101D
	DeviceGlobalMemCacheSize                  = 0x101E
	DeviceGlobalMemSize                       = 0x101F
	DeviceMaxConstantBufferSize               = 0x1020
	DeviceMaxConstantArgs                     = 0x1021
	DeviceLocalMemType                        = 0x1022
	DeviceLocalMemSize                        = 0x1023
	DeviceErrorCorrectionSupport              = 0x1024
	DeviceProfilingTimerResolution            = 0x1025
	DeviceEndianLittle                        = 0x1026
	DeviceAvailable                           = 0x1027
	DeviceCompilerAvailable                   = 0x1028
	DeviceExecutionCapabilities               = 0x1029
	DeviceQueueOnHostProperties               = 0x102A
	DeviceName                                = 0x102B
	DeviceVendor                              = 0x102C
	DriverVersion                             = 0x102D
	DeviceProfile                             = 0x102E
	DeviceVersion                             = 0x102F
	DeviceExtensions                          = 0x1030
	DevicePlatform                            = 0x1031
	DeviceDoubleFPConfig                      = 0x1032
	DevicePreferredVectorWidthHalf            = 0x1034
	DeviceHostUnifiedMemory                   = 0x1035
	DeviceNativeVectorWidthChar               = 0x1036
	DeviceNativeVectorWidthShort              = 0x1037
	DeviceNativeVectorWidthInt                = 0x1038
	DeviceNativeVectorWidthLong               = 0x1039
	DeviceNativeVectorWidthFloat              = 0x103A
	DeviceNativeVectorWidthDouble             = 0x103B
	DeviceNativeVectorWidthHalf               = 0x103C
	DeviceOpenCLCVersion                      = 0x103D
	DeviceLinkerAvailable                     = 0x103E
	DeviceBuiltInKernels                      = 0x103F
	DeviceImageMaxBufferSize                  = 0x1040
	DeviceImageMaxArraySize                   = 0x1041
	DeviceParentDevice                        = 0x1042
	DevicePartitionMaxSubDevices              = 0x1043
	DevicePartitionProperties                 = 0x1044
	DevicePartitionAffinityDomain             = 0x1045
	DevicePartitionType                       = 0x1046
	DeviceReferenceCount                      = 0x1047
	DevicePreferredInteropUserSync            = 0x1048
	DevicePrintfBufferSize                    = 0x1049
	DeviceImagePitchAlignment                 = 0x104A
	DeviceImageBaseAddressAlignment           = 0x104B
	DeviceMaxReadWriteImageArgs               = 0x104C
	DeviceMaxGlobalVariableSize               = 0x104D
	DeviceQueueOnDeviceProperties             = 0x104E
	DeviceQueueOnDevicePreferredSize          = 0x104F
	DeviceQueueOnDeviceMaxSize                = 0x1050
	DeviceMaxOnDeviceQueues                   = 0x1051
	DeviceMaxOnDeviceEvents                   = 0x1052
	DeviceSVMCapabilities                     = 0x1053
	DeviceGlobalVariablePreferredTotalSize    = 0x1054
	DeviceMaxPipeArgs                         = 0x1055
	DevicePipeMaxActiveReservations           = 0x1056
	DevicePipeMaxPacketSize                   = 0x1057
	DevicePreferredPlatformAtomicAlignment    = 0x1058
	DevicePreferredGlobalAtomicAlignment      = 0x1059
	DevicePreferredLocalAtomicAlignment       = 0x105A
	DeviceILVersion                           = 0x105B
	DeviceMaxNumSubGroups                     = 0x105C
	DeviceSubGroupIndependentForwardProgress  = 0x105D
	DeviceNumericVersion                      = 0x105E
	DeviceExtensionsWithVersion               = 0x1060
	DeviceILsWithVersion                      = 0x1061
	DeviceBuiltInKernelsWithVersion           = 0x1062
	DeviceAtomicMemoryCapabilities            = 0x1063
	DeviceAtomicFenceCapabilities             = 0x1064
	DeviceNonUniformWorkGroupSupport          = 0x1065
	DeviceOpenCLCAllVersions                  = 0x1066
	DevicePreferredWorkGroupSizeMultiple      = 0x1067
	DeviceWorkGroupCollectiveFunctionsSupport = 0x1068
	DeviceGenericAddressSpaceSupport          = 0x1069
	DeviceOpenCLCFeatures                     = 0x106F
	DeviceDeviceEnqueueCapabilities           = 0x1070
	DevicePipeSupport                         = 0x1071
	DeviceLatestConformanceVersionPassed      = 0x1072
)

// The values of cl_device_fp_config.
const (
	FPDenorm                     = 1 << 0
	FPInfNaN                     = 1 << 1
	FPRoundToNearest             = 1 << 2
	FPRoundToZero                = 1 << 3
	FPRoundToInf                 = 1 << 4
	FPFMA                        = 1 << 5
	FPCorrectlyRoundedDivideSqrt = 1 << 7
)

// The values of cl_device_mem_cache_type.
const (
	ReadWriteCache = 0x2
)

// The values of cl_device_local_mem_type.
const (
	Local = 0x1
)

// The values of cl_device_exec_capabilities.
const (
	ExecKernel       = 1 << 0
	ExecNativeKernel = 1 << 1
)

// The values of cl_device_svm_capabilities.
const (
	DeviceSVMCoarseGrainBuffer = 1 << 0
)

// The values of cl_device_atomic_capabilities.
const (
	DeviceAtomicOrderRelaxed    = 1 << 0
	DeviceAtomicOrderAcqRel     = 1 << 1
	DeviceAtomicOrderSeqCst     = 1 << 2
	DeviceAtomicScopeWorkItem   = 1 << 3
	DeviceAtomicScopeWorkGroup  = 1 << 4
	DeviceAtomicScopeDevice     = 1 << 5
	DeviceAtomicScopeAllDevices = 1 << 6
)

// The queries and values of extensions.
const (
	DeviceHalfFPConfig                                           = 0x1033
	PlatformICDSuffixKHR                                         = 0x0920
	DeviceUUIDKHR                                                = 0x106A
	DriverUUIDKHR                                                = 0x106B
	DeviceLUIDValidKHR                                           = 0x106C
	DeviceLUIDKHR                                                = 0x106D
	DeviceNodeMaskKHR                                            = 0x106E
	DeviceIntegerDotProductInput4x8BitPackedKHR                  = 1 << 0
	DeviceIntegerDotProductInput4x8BitKHR                        = 1 << 1
	DeviceIntegerDotProductCapabilitiesKHR                       = 0x1073
	DeviceIntegerDotProductAccelerationProperties8BitKHR         = 0x1074
	DeviceIntegerDotProductAccelerationProperties4x8BitPackedKHR = 0x1075
	DeviceSubGroupSizesIntel                                     = 0x4108
)

// The queries and values of cl_ext_float_atomics.
const (
	DeviceSingleFPAtomicCapabilitiesEXT = 0x4231
	DeviceDoubleFPAtomicCapabilitiesEXT = 0x4232
	DeviceHalfFPAtomicCapabilitiesEXT   = 0x4233
	DeviceGlobalFPAtomicLoadStoreEXT    = 1 << 0
	DeviceGlobalFPAtomicAddEXT          = 1 << 1
	DeviceGlobalFPAtomicMinMaxEXT       = 1 << 2
	DeviceLocalFPAtomicLoadStoreEXT     = 1 << 16
	DeviceLocalFPAtomicAddEXT           = 1 << 17
	DeviceLocalFPAtomicMinMaxEXT        = 1 << 18
)
