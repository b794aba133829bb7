package api

import (
	"bytes"
	"strings"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/lang/buildopts"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

func (c *call) createProgramWithSource(context *core.Context, parts list[pointer[byte]], lengths pointer[uint64]) core.Handle {
	var source strings.Builder
	for i, part := range parts.required("strings") {
		need(part != 0, cl.InvalidValue, "element %d of strings is null", i)
		if lengths == 0 || lengths.at(i).get() == 0 {
			source.WriteString(text(part))
		} else { // many hosts count the final zero
			source.Write(bytes.TrimRight(cloned(part, lengths.at(i).get()), "\x00"))
		}
	}
	return c.NewProgram(c.site, context, &core.Program{Source: source.String(), HasSource: true}).Handle
}

func (c *call) createProgramWithBinary(context *core.Context, devices list[core.Handle], lengths pointer[uint64], binaries pointer[pointer[byte]], statuses pointer[cl.Status]) core.Handle {
	c.needDevices(devices.required("device_list"))
	need(lengths != 0 && binaries != 0, cl.InvalidValue, "lengths or binaries is null")
	program := &core.Program{}
	for i := range int(devices.Count) {
		err := protect(func() {
			data, length := binaries.at(i).get(), lengths.at(i).get()
			need(data != 0 && length > 0, cl.InvalidValue, "element %d of binaries is empty", i)
			binary, err := build.Decode(cloned(data, length), c.IsDriver)
			need(err == nil, cl.InvalidBinary, "%v", err)
			program.Binary = binary
		})
		if statuses != 0 {
			statuses.at(i).setIfGiven(cl.StatusOf(err))
		}
		check(err)
	}
	return c.NewProgram(c.site, context, program).Handle
}

func (c *call) createProgramWithBuiltInKernels(_ *core.Context, devices list[core.Handle], _ pointer[byte]) core.Handle {
	c.needDevices(devices.required("device_list"))
	fail(cl.InvalidValue, "the device has no built-in kernels")
	return 0
}

// buildRequest is the parameters that building, compiling and linking share.
type buildRequest struct {
	Devices list[core.Handle]
	Options pointer[byte]
}

// build does the work unless the options are invalid, tells the host, and returns the error of a build that fails.
func (c *call) build(program *core.Program, r buildRequest, notify notifier, invalidOptions, failed cl.Status, work func(options string) build.Result) error {
	options := text(r.Options)
	if _, err := buildopts.Parse(options, false); err != nil {
		failed, work = invalidOptions, func(string) build.Result { return build.Result{Log: "error: " + err.Error() + "\n"} }
	}
	check(c.Build(program, options, func() build.Result { return work(options) }))
	succeeded := program.Succeeded
	if notify.Function != 0 {
		c.Unlocked(func() { c.Process.Call(notify.Function, uintptr(program.Handle), notify.Data) })
	}
	if !succeeded {
		return cl.Expected(failed)
	}
	return nil
}

func (c *call) validateBuild(r buildRequest, notify notifier) {
	c.needDevices(r.Devices.optional("device_list", cl.InvalidValue))
	notify.validate()
}

func (c *call) buildProgram(program *core.Program, r buildRequest, notify notifier) {
	c.validateBuild(r, notify)
	need(!program.IsLinked, cl.InvalidOperation, "the program comes from clLinkProgram")
	binary := program.Binary
	check(c.build(program, r, notify, cl.InvalidBuildOptions, cl.BuildProgramFailure, func(options string) build.Result {
		if program.HasSource {
			return c.Compiler.Build(program.Source, options)
		}
		return c.Compiler.Rebuild(binary)
	}))
}

func (c *call) compileProgram(program *core.Program, r buildRequest, given list[core.Handle], names pointer[pointer[byte]], notify notifier) {
	c.validateBuild(r, notify)
	need((given.Count == 0) == (names == 0), cl.InvalidValue, "header_include_names does not agree with num_input_headers")
	headers := map[string]string{}
	for i, handle := range given.optional("input_headers", cl.InvalidValue) {
		header, name := lookup[*core.Program](c, handle, "input_headers"), text(names.at(i).get())
		sameContext(program, header)
		if _, isRepeated := headers[name]; !isRepeated {
			headers[name] = header.Source
		}
	}
	need(program.HasSource, cl.InvalidOperation, "the program was not made from source")
	check(c.build(program, r, notify, cl.InvalidCompilerOptions, cl.CompileProgramFailure, func(options string) build.Result {
		return c.Compiler.Compile(program.Source, options, headers)
	}))
}

func (c *call) linkProgram(context *core.Context, r buildRequest, given list[core.Handle], notify notifier) core.Handle {
	c.validateBuild(r, notify)
	var inputs []*build.Binary
	for i, handle := range given.required("input_programs") {
		input := lookup[*core.Program](c, handle, "input_programs")
		sameContext(context, input)
		binary := input.Binary
		need(binary != nil && binary.Type != cl.ProgramBinaryTypeExecutable, cl.InvalidOperation, "element %d of input_programs is neither a compiled object nor a library", i)
		inputs = append(inputs, binary)
	}
	options, err := buildopts.Parse(text(r.Options), false)
	need(err == nil, cl.InvalidLinkerOptions, "%v", err)
	program := c.NewProgram(c.site, context, &core.Program{IsLinked: true})
	err = c.build(program, r, notify, cl.InvalidLinkerOptions, cl.LinkProgramFailure, func(string) build.Result {
		return c.Compiler.Link(inputs, options.CreateLibrary)
	})
	if err != nil { // the host needs the program for its log
		check(&partialFailure{err, program.Handle})
	}
	return program.Handle
}

func needExecutable(program *core.Program) *build.Executable {
	need(program.Executable != nil && program.Status == cl.BuildSuccess, cl.InvalidProgramExecutable, "the program has not been built with success")
	return program.Executable
}

func (c *call) getProgramInfo(program *core.Program, query uint32, out answer) {
	var value any
	switch query {
	case cl.ProgramReferenceCount:
		value = program.References()
	case cl.ProgramContext:
		value = program.Context.Lend()
	case cl.ProgramNumDevices:
		value = uint32(1)
	case cl.ProgramDevices:
		value = c.DeviceHandle
	case cl.ProgramSource:
		value = program.Source
	case cl.ProgramIL:
		value = []byte{}
	case cl.ProgramBinarySizes:
		value = uint64(len(program.Binary.Encode()))
	case cl.ProgramBinaries:
		giveBinary(program.Binary.Encode(), out)
		return
	case cl.ProgramNumKernels:
		value = uint64(len(needExecutable(program).Kernels))
	case cl.ProgramKernelNames:
		var names []string
		for _, k := range needExecutable(program).Kernels {
			names = append(names, k.Name)
		}
		value = strings.Join(names, ";")
	case cl.ProgramScopeGlobalCtorsPresent, cl.ProgramScopeGlobalDtorsPresent:
		needExecutable(program)
		value = false
	}
	out.give(value)
}

// giveBinary writes where the answer points, and leaves the answer as it is.
func giveBinary(binary []byte, out answer) {
	if out.Value != 0 {
		need(out.Room >= handleSize, cl.InvalidValue, "param_value_size is %d, which is less than one pointer", out.Room)
		if to := pointer[pointer[byte]](out.Value).get(); to != 0 {
			copy(to.slice(uint64(len(binary))), binary)
		}
	}
	out.Size.setIfGiven(handleSize)
}

func (c *call) getProgramBuildInfo(program *core.Program, device core.Handle, query uint32, out answer) {
	c.needDevice(device)
	binaryType, variables := uint32(cl.ProgramBinaryTypeNone), int64(0)
	if program.Binary != nil {
		binaryType = program.Binary.Type
	}
	if program.Executable != nil {
		variables = program.Executable.GlobalVariables
	}
	out.give(map[uint32]any{
		cl.ProgramBuildStatus:                  program.Status,
		cl.ProgramBuildOptions:                 program.Options,
		cl.ProgramBuildLog:                     program.Log,
		cl.ProgramBinaryType:                   binaryType,
		cl.ProgramBuildGlobalVariableTotalSize: variables,
	}[query])
}
