package api

import (
	"reflect"
	"strings"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// Entry is a function of the API.
type Entry struct {
	Name string
	// Words counts the parameters that are read.
	Words int
	// ReturnsPointer is false for a function that returns its status. HasErrorCode says that the last word is errcode_ret.
	ReturnsPointer, HasErrorCode bool
	// NeedsStack says that a finding may point at a call that has succeeded.
	NeedsStack bool

	method reflect.Value
}

// bareAddress is the result of a function that has no errcode_ret.
type bareAddress uintptr

func entry(name string, method any) *Entry {
	e := &Entry{Name: name, method: reflect.ValueOf(method)}
	signature := e.method.Type()
	for i := 1; i < signature.NumIn(); i++ {
		e.Words += wordsOf(signature.In(i))
	}
	e.ReturnsPointer = signature.NumOut() > 0
	if e.HasErrorCode = e.ReturnsPointer && signature.Out(0) != reflect.TypeFor[bareAddress](); e.HasErrorCode {
		e.Words++
	}
	for _, start := range []string{"clCreate", "clClone", "clLink", "clRelease", "clEnqueue", "clSVM"} {
		e.NeedsStack = e.NeedsStack || strings.HasPrefix(name, start)
	}
	return e
}

func wordsOf(t reflect.Type) (words int) {
	if t.Kind() != reflect.Struct {
		return 1
	}
	for field := range t.Fields() {
		words += wordsOf(field.Type)
	}
	return words
}

// absent is a function of a feature that the platform lacks.
func absent(name string, status cl.Status) *Entry {
	return entry(name, func(*call) { fail(status, "the platform does not have this feature") })
}

// absentMaker is absent for a function that makes an object, and has so many parameters.
func absentMaker(name string, words int) *Entry {
	e := absent(name, cl.InvalidOperation)
	e.Words, e.ReturnsPointer, e.HasErrorCode = words, true, true
	return e
}

// Table returns the functions in the order of cl_icd_dispatch, and then one that a host finds by its name.
func Table() []*Entry {
	return []*Entry{
		entry("clGetPlatformIDs", (*call).getPlatformIDs),
		entry("clGetPlatformInfo", (*call).getPlatformInfo),
		entry("clGetDeviceIDs", (*call).getDeviceIDs),
		entry("clGetDeviceInfo", (*call).getDeviceInfo),
		entry("clCreateContext", (*call).createContext),
		entry("clCreateContextFromType", (*call).createContextFromType),
		entry("clRetainContext", retain[*core.Context]),
		entry("clReleaseContext", release[*core.Context]),
		entry("clGetContextInfo", (*call).getContextInfo),
		entry("clCreateCommandQueue", (*call).createCommandQueue),
		entry("clRetainCommandQueue", retain[*core.Queue]),
		entry("clReleaseCommandQueue", (*call).releaseCommandQueue),
		entry("clGetCommandQueueInfo", (*call).getCommandQueueInfo),
		absent("clSetCommandQueueProperty", cl.InvalidOperation),
		entry("clCreateBuffer", (*call).createBuffer),
		entry("clCreateImage2D", (*call).createImage2D),
		entry("clCreateImage3D", (*call).createImage3D),
		entry("clRetainMemObject", retain[*core.Memory]),
		entry("clReleaseMemObject", release[*core.Memory]),
		entry("clGetSupportedImageFormats", (*call).getSupportedImageFormats),
		entry("clGetMemObjectInfo", (*call).getMemObjectInfo),
		entry("clGetImageInfo", (*call).getImageInfo),
		entry("clCreateSampler", (*call).createSampler),
		entry("clRetainSampler", retain[*core.Sampler]),
		entry("clReleaseSampler", release[*core.Sampler]),
		entry("clGetSamplerInfo", (*call).getSamplerInfo),
		entry("clCreateProgramWithSource", (*call).createProgramWithSource),
		entry("clCreateProgramWithBinary", (*call).createProgramWithBinary),
		entry("clRetainProgram", retain[*core.Program]),
		entry("clReleaseProgram", release[*core.Program]),
		entry("clBuildProgram", (*call).buildProgram),
		entry("clUnloadCompiler", func(*call) {}),
		entry("clGetProgramInfo", (*call).getProgramInfo),
		entry("clGetProgramBuildInfo", (*call).getProgramBuildInfo),
		entry("clCreateKernel", (*call).createKernel),
		entry("clCreateKernelsInProgram", (*call).createKernelsInProgram),
		entry("clRetainKernel", retain[*core.Kernel]),
		entry("clReleaseKernel", release[*core.Kernel]),
		entry("clSetKernelArg", (*call).setKernelArg),
		entry("clGetKernelInfo", (*call).getKernelInfo),
		entry("clGetKernelWorkGroupInfo", (*call).getKernelWorkGroupInfo),
		entry("clWaitForEvents", (*call).waitForEvents),
		entry("clGetEventInfo", (*call).getEventInfo),
		entry("clRetainEvent", retain[*core.Event]),
		entry("clReleaseEvent", release[*core.Event]),
		entry("clGetEventProfilingInfo", (*call).getEventProfilingInfo),
		entry("clFlush", (*call).flush),
		entry("clFinish", (*call).finish),
		entry("clEnqueueReadBuffer", (*call).enqueueReadBuffer),
		entry("clEnqueueWriteBuffer", (*call).enqueueWriteBuffer),
		entry("clEnqueueCopyBuffer", (*call).enqueueCopyBuffer),
		entry("clEnqueueReadImage", (*call).enqueueReadImage),
		entry("clEnqueueWriteImage", (*call).enqueueWriteImage),
		entry("clEnqueueCopyImage", (*call).enqueueCopyImage),
		entry("clEnqueueCopyImageToBuffer", (*call).enqueueCopyImageToBuffer),
		entry("clEnqueueCopyBufferToImage", (*call).enqueueCopyBufferToImage),
		entry("clEnqueueMapBuffer", (*call).enqueueMapBuffer),
		entry("clEnqueueMapImage", (*call).enqueueMapImage),
		entry("clEnqueueUnmapMemObject", (*call).enqueueUnmapMemObject),
		entry("clEnqueueNDRangeKernel", (*call).enqueueNDRangeKernel),
		entry("clEnqueueTask", (*call).enqueueTask),
		entry("clEnqueueNativeKernel", (*call).enqueueNativeKernel),
		entry("clEnqueueMarker", (*call).enqueueMarker),
		entry("clEnqueueWaitForEvents", (*call).enqueueWaitForEvents),
		entry("clEnqueueBarrier", (*call).enqueueBarrier),
		entry("clGetExtensionFunctionAddress", (*call).getExtensionFunctionAddress),
		absentMaker("clCreateFromGLBuffer", 4),
		absentMaker("clCreateFromGLTexture2D", 6),
		absentMaker("clCreateFromGLTexture3D", 6),
		absentMaker("clCreateFromGLRenderbuffer", 4),
		absent("clGetGLObjectInfo", cl.InvalidOperation),
		absent("clGetGLTextureInfo", cl.InvalidOperation),
		absent("clEnqueueAcquireGLObjects", cl.InvalidOperation),
		absent("clEnqueueReleaseGLObjects", cl.InvalidOperation),
		absent("clGetGLContextInfoKHR", cl.InvalidOperation),
		absent("clGetDeviceIDsFromD3D10KHR", cl.InvalidOperation),
		absentMaker("clCreateFromD3D10BufferKHR", 4),
		absentMaker("clCreateFromD3D10Texture2DKHR", 5),
		absentMaker("clCreateFromD3D10Texture3DKHR", 5),
		absent("clEnqueueAcquireD3D10ObjectsKHR", cl.InvalidOperation),
		absent("clEnqueueReleaseD3D10ObjectsKHR", cl.InvalidOperation),
		entry("clSetEventCallback", (*call).setEventCallback),
		entry("clCreateSubBuffer", (*call).createSubBuffer),
		entry("clSetMemObjectDestructorCallback", onDestroy[*core.Memory]),
		entry("clCreateUserEvent", (*call).createUserEvent),
		entry("clSetUserEventStatus", (*call).setUserEventStatus),
		entry("clEnqueueReadBufferRect", (*call).enqueueReadBufferRect),
		entry("clEnqueueWriteBufferRect", (*call).enqueueWriteBufferRect),
		entry("clEnqueueCopyBufferRect", (*call).enqueueCopyBufferRect),
		absent("clCreateSubDevicesEXT", cl.InvalidValue),
		entry("clRetainDeviceEXT", (*call).needDevice),
		entry("clReleaseDeviceEXT", (*call).needDevice),
		absentMaker("clCreateEventFromGLsyncKHR", 3),
		absent("clCreateSubDevices", cl.InvalidValue),
		entry("clRetainDevice", (*call).needDevice),
		entry("clReleaseDevice", (*call).needDevice),
		entry("clCreateImage", (*call).createImage),
		entry("clCreateProgramWithBuiltInKernels", (*call).createProgramWithBuiltInKernels),
		entry("clCompileProgram", (*call).compileProgram),
		entry("clLinkProgram", (*call).linkProgram),
		entry("clUnloadPlatformCompiler", (*call).needPlatform),
		entry("clGetKernelArgInfo", (*call).getKernelArgInfo),
		entry("clEnqueueFillBuffer", (*call).enqueueFillBuffer),
		entry("clEnqueueFillImage", (*call).enqueueFillImage),
		entry("clEnqueueMigrateMemObjects", (*call).enqueueMigrateMemObjects),
		entry("clEnqueueMarkerWithWaitList", (*call).enqueueMarkerWithWaitList),
		entry("clEnqueueBarrierWithWaitList", (*call).enqueueBarrierWithWaitList),
		entry("clGetExtensionFunctionAddressForPlatform", (*call).getExtensionFunctionAddressForPlatform),
		absentMaker("clCreateFromGLTexture", 6),
		absent("clGetDeviceIDsFromD3D11KHR", cl.InvalidOperation),
		absentMaker("clCreateFromD3D11BufferKHR", 4),
		absentMaker("clCreateFromD3D11Texture2DKHR", 5),
		absentMaker("clCreateFromD3D11Texture3DKHR", 5),
		absentMaker("clCreateFromDX9MediaSurfaceKHR", 6),
		absent("clEnqueueAcquireD3D11ObjectsKHR", cl.InvalidOperation),
		absent("clEnqueueReleaseD3D11ObjectsKHR", cl.InvalidOperation),
		absent("clGetDeviceIDsFromDX9MediaAdapterKHR", cl.InvalidOperation),
		absent("clEnqueueAcquireDX9MediaSurfacesKHR", cl.InvalidOperation),
		absent("clEnqueueReleaseDX9MediaSurfacesKHR", cl.InvalidOperation),
		absentMaker("clCreateFromEGLImageKHR", 6),
		absent("clEnqueueAcquireEGLObjectsKHR", cl.InvalidOperation),
		absent("clEnqueueReleaseEGLObjectsKHR", cl.InvalidOperation),
		absentMaker("clCreateEventFromEGLSyncKHR", 4),
		entry("clCreateCommandQueueWithProperties", (*call).createCommandQueueWithProperties),
		absentMaker("clCreatePipe", 6),
		absent("clGetPipeInfo", cl.InvalidMemObject),
		entry("clSVMAlloc", (*call).svmAlloc),
		entry("clSVMFree", (*call).svmFree),
		entry("clEnqueueSVMFree", (*call).enqueueSVMFree),
		entry("clEnqueueSVMMemcpy", (*call).enqueueSVMMemcpy),
		entry("clEnqueueSVMMemFill", (*call).enqueueSVMMemFill),
		entry("clEnqueueSVMMap", (*call).enqueueSVMMap),
		entry("clEnqueueSVMUnmap", (*call).enqueueSVMUnmap),
		entry("clCreateSamplerWithProperties", (*call).createSamplerWithProperties),
		entry("clSetKernelArgSVMPointer", (*call).setKernelArgSVMPointer),
		entry("clSetKernelExecInfo", (*call).setKernelExecInfo),
		entry("clGetKernelSubGroupInfoKHR", (*call).getKernelSubGroupInfo),
		entry("clCloneKernel", (*call).cloneKernel),
		absentMaker("clCreateProgramWithIL", 4),
		entry("clEnqueueSVMMigrateMem", (*call).enqueueSVMMigrateMem),
		entry("clGetDeviceAndHostTimer", (*call).getDeviceAndHostTimer),
		entry("clGetHostTimer", (*call).getHostTimer),
		entry("clGetKernelSubGroupInfo", (*call).getKernelSubGroupInfo),
		absent("clSetDefaultDeviceCommandQueue", cl.InvalidOperation),
		absent("clSetProgramReleaseCallback", cl.InvalidOperation),
		absent("clSetProgramSpecializationConstant", cl.InvalidOperation),
		entry("clCreateBufferWithProperties", (*call).createBufferWithProperties),
		entry("clCreateImageWithProperties", (*call).createImageWithProperties),
		entry("clSetContextDestructorCallback", onDestroy[*core.Context]),
		entry("clGetKernelSuggestedLocalWorkSizeKHR", (*call).getKernelSuggestedLocalWorkSize),
	}
}
