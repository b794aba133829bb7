package preprocess

import "unicode/utf8"

const longestWebCLName = 255

func (p *Preprocessor) checkWebCLName(name token) {
	p.checkWebCLLength(name)
	switch prefix := name.text[:min(4, len(name.text))]; prefix {
	case "_wcl", "_Wcl", "_WCL":
		p.errorf(name.pos, "webcl", "%s starts with '%s', which WebCL keeps for generated code", name.describe(), prefix)
	}
}

func (p *Preprocessor) checkWebCLLength(name token) {
	if len(name.text) > longestWebCLName && utf8.RuneCountInString(name.text) > longestWebCLName {
		p.errorf(name.pos, "webcl", "WebCL does not allow identifiers longer than %d characters", longestWebCLName)
	}
}

func (p *Preprocessor) checkWebCLExtension(name token, enable bool) bool {
	switch {
	case !enable && (name.text == "all" || name.text == "cl_khr_initialize_memory"):
		p.errorf(name.pos, "webcl", "WebCL does not allow disabling %s", name.describe())
	case enable && !isWebCLExtension(name.text):
		p.errorf(name.pos, "webcl", "WebCL does not allow enabling %s", name.describe())
	case enable && !p.options.Dialect.Has(name.text):
		p.errorf(name.pos, "webcl", "extension %s is not available", name.describe())
	default:
		return true
	}
	return false
}

func isWebCLExtension(name string) bool {
	switch name {
	case "cl_khr_fp64", "cl_khr_fp16", "cl_khr_gl_sharing", "cl_khr_initialize_memory",
		"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics":
		return true
	}
	return false
}
