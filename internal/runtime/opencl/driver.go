//go:build linux && !android && (amd64 || arm64)

package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

// Driver is one device of a vendor's library that is loaded into this process, with a context and an in-order queue.
type Driver struct {
	api
	Device
	Platform, ID, Context, Queue uintptr
}

// Open finds a device among some vendors' libraries, with no ICD loader. Dispatch names the functions in the order of a loader's table.
func Open(libraries []string, dispatch []string, wanted string) (*Driver, error) {
	defer enlargeThreadStacks()()
	var drivers []*Driver
	var devices []Device
	var failures []error
	for _, path := range libraries {
		library, err := loadVendor(path, dispatch)
		var found []Device
		var ids []uintptr
		if err == nil {
			found, ids, err = library.devices()
		}
		if err != nil { // a broken one does not hide the others
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		}
		for i, device := range found {
			drivers, devices = append(drivers, &Driver{api: library, Device: device, ID: ids[i]}), append(devices, device)
		}
		if chosen, err := Choose(devices, wanted); err == nil {
			return drivers[chosen], drivers[chosen].connect()
		}
	}
	if len(devices) == 0 {
		return nil, errors.Join(append(failures, noDriver("no OpenCL driver has a device; "+installAdvice()))...)
	}
	_, err := Choose(devices, wanted)
	return nil, err
}

// loadVendor reads the table that each of a library's objects starts with.
func loadVendor(path string, dispatch []string) (api, error) {
	find, err := openNamed(path)
	if err != nil {
		return api{}, err
	}
	listPlatforms, err := api{find}.invoke("clGetExtensionFunctionAddress", []uintptr{uintptr(unsafe.Pointer(&icdEntry[0]))})
	if err != nil || listPlatforms == 0 {
		return api{}, errors.New("it is no installable client driver")
	}
	functions := map[string]uintptr{"clGetPlatformIDs": listPlatforms}
	library := api{func(name string) (uintptr, error) {
		if functions[name] == 0 {
			return 0, errors.ErrUnsupported
		}
		return functions[name], nil
	}}
	var platform **[1 << 10]uintptr
	if err := library.call("clGetPlatformIDs", 1, uintptr(unsafe.Pointer(&platform)), 0); err != nil || platform == nil {
		return api{}, cmp.Or(err, errors.New("it has no platform"))
	}
	// The table of an older driver ends sooner.
	for i, name := range dispatch[:slices.Index(dispatch, "clEnqueueMigrateMemObjects")] {
		if name != "clGetPlatformIDs" {
			functions[name] = (*platform)[i]
		}
	}
	return library, nil
}

var icdEntry = []byte("clIcdGetPlatformIDsKHR\x00")

func (d *Driver) connect() (err error) {
	if d.AddressBits != 64 || !d.LittleEndian {
		return fmt.Errorf("the device %q is not 64-bit and little-endian, as rewritten kernels need", d.Name)
	}
	platform, err := d.info("clGetDeviceInfo", d.ID, cl.DevicePlatform)
	if err != nil {
		return err
	}
	d.Platform = uintptr(platform.number())
	d.Context, d.Queue, err = d.newQueue(d.Platform, d.ID)
	return err
}

// Call calls a function that returns a status.
//
//go:uintptrescapes
func (d *Driver) Call(name string, args ...uintptr) error { return d.call(name, args...) }

// Create calls a function that returns an object, and adds its last argument.
//
//go:uintptrescapes
func (d *Driver) Create(name string, args ...uintptr) (uintptr, error) {
	return d.create(name, args...)
}

// Info returns the answer of a clGet...Info function, given its leading arguments.
func (d *Driver) Info(name string, leading ...uintptr) ([]byte, error) {
	return d.info(name, leading...)
}

// Build makes an executable from text. Its error is a *BuildError if the driver refuses that.
func (d *Driver) Build(source, options string) (uintptr, error) {
	return d.buildSource(d.Context, d.ID, source, options)
}

// BuildBinary does the same from one of the driver's own binaries.
func (d *Driver) BuildBinary(binary []byte, options string) (uintptr, error) {
	data, length := &binary[0], uintptr(len(binary))
	program, err := d.create("clCreateProgramWithBinary", d.Context, 1, uintptr(unsafe.Pointer(&d.ID)), uintptr(unsafe.Pointer(&length)), uintptr(unsafe.Pointer(&data)), 0)
	if err != nil {
		return 0, err
	}
	return program, d.buildProgram(program, d.ID, options)
}

// NewKernel makes one of an executable's.
func (d *Driver) NewKernel(program uintptr, name string) (uintptr, error) {
	return d.create("clCreateKernel", program, uintptr(unsafe.Pointer(cString(name))))
}

// NewSampler makes one that is defined for every coordinate.
func (d *Driver) NewSampler(sampler picture.Sampler) (uintptr, error) {
	return d.newSampler(d.Context, sampler.Contained())
}

// NewImage makes one with no contents, or else on those of a buffer.
func (d *Driver) NewImage(image *picture.Image, buffer uintptr, isWritten bool) (uintptr, error) {
	return d.newImage(d.Context, image, buffer, isWritten)
}

// TransferImage calls clEnqueueReadImage or clEnqueueWriteImage for a whole image, and waits.
func (d *Driver) TransferImage(function string, object uintptr, image *picture.Image) error {
	return d.transferImage(function, d.Queue, object, image)
}
