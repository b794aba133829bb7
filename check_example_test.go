package clvalidate_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/diag"
)

func ExampleCheck() {
	source := []byte(`#include "offset.h"
kernel void first(global char *bytes, global int *out) {
    *out = *(global int *)(bytes + OFFSET);
}`)
	headers := fstest.MapFS{"offset.h": {Data: []byte("#define OFFSET 1")}}

	diagnostics, err := clvalidate.Check("first.cl", source, clvalidate.Options{Files: headers})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range diagnostics {
		fmt.Println(d.File, d.Line, d.Severity, d.Rule)
	}
	fmt.Println("passes:", !diag.HasErrors(diagnostics))
	// Output:
	// first.cl 3 error cast-align
	// passes: false
}

func ExampleLayout() {
	source := []byte(`kernel void k(global float4 *out) {
    local float tile[6];
    tile[get_local_id(0)] = 1;
    *out = *(local float4 *)tile;
}`)
	structs, _, err := clvalidate.Layout("k.cl", source, clvalidate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range structs {
		fmt.Println(s.Space, "struct of", s.Size, "bytes, aligned for", s.AlignedBy.Type)
	}
	// Output: local struct of 32 bytes, aligned for float4
}

func ExampleRewrite() {
	source := []byte(`kernel void put(global int *out, int i) { out[i] = 1; }`)
	hardened, diagnostics, err := clvalidate.Rewrite("put.cl", source, clvalidate.Options{}, clvalidate.RewriteOptions{})
	if hardened == nil {
		log.Fatal(err, diagnostics)
	}
	// A host gives hardened.Source to clCreateProgramWithSource.
	fmt.Println(hardened.Kernels[0].Name, "has", hardened.Stats.Guarded, "guarded access")
	// Output: put has 1 guarded access
}
