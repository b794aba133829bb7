package clvalidate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clvalidate/clvalidate"
	"github.com/clvalidate/clvalidate/msanrt"
)

const scaleSource = `kernel void scale(global const float *in, global float *out, float factor) {
	size_t i = get_global_id(0);
	out[i] = factor * in[i];
}`

func ExampleRun() {
	out := clvalidate.UninitializedBuffer[float32](4)
	result, diagnostics, err := clvalidate.Run(context.Background(), "scale.cl", []byte(scaleSource), clvalidate.Options{}, msanrt.Options{},
		msanrt.Launch{
			Kernel: "scale",
			Global: []uint64{4},
			Args:   []msanrt.Arg{clvalidate.BufferOf([]float32{1, 2, 3}), out, clvalidate.ValueOf(float32(10))},
		})
	if result == nil {
		log.Fatal(diagnostics, err)
	}
	fmt.Println(clvalidate.ElementsOf[float32](out.Data))
	for _, finding := range result.Findings {
		fmt.Println(finding.Rule, "of", finding.Object, "on line", finding.Line, "by work-item", finding.GlobalID[0])
	}
	// Output:
	// [10 20 30 0]
	// out-of-bounds of in on line 3 by work-item 3
}

func ExampleSanitize() {
	program, diagnostics, err := clvalidate.Sanitize("scale.cl", []byte(scaleSource), clvalidate.Options{})
	if program == nil {
		log.Fatal(diagnostics, err)
	}
	data := clvalidate.BufferOf([]float32{1, 2})
	twice := msanrt.Launch{Kernel: "scale", Global: []uint64{2}, Args: []msanrt.Arg{data, data, clvalidate.ValueOf(float32(2))}}
	for range 3 {
		result, err := msanrt.Run(context.Background(), program, twice, msanrt.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(clvalidate.ElementsOf[float32](data.Data), len(result.Findings))
	}
	// Output:
	// [2 4] 0
	// [4 8] 0
	// [8 16] 0
}

func ExampleRunText() {
	outcome, diagnostics, err := clvalidate.RunText(context.Background(), "scale.cl", []byte(scaleSource), clvalidate.Options{}, msanrt.Options{},
		"--global 2 --arg in=3:range=1 --arg out=3 --arg factor=0.5 --print out")
	if outcome == nil {
		log.Fatal(diagnostics, err)
	}
	fmt.Print(string(outcome.Output))
	out := outcome.Memory[1]
	fmt.Printf("%s has %v of %s, and these bits unset: %x\n", out.Name, out.Extents, out.Type, out.Unset)
	// Output:
	// out[0] = 0.5
	// out[1] = 1
	// out[2] = ?
	// out has [3] of float, and these bits unset: 0000000000000000ffffffff
}

func ExampleSuggestLaunch() {
	text, diagnostics, err := clvalidate.SuggestLaunch("scale.cl", []byte(scaleSource), clvalidate.Options{}, "scale")
	if text == "" {
		log.Fatal(diagnostics, err)
	}
	fmt.Println(text)
	// Output:
	// --kernel scale
	// --global 256
	// --local 64
	// --arg in=256:random
	// --arg out=256
	// --arg factor=1
}

func ExampleValueOf() {
	// struct { uchar kind; float3 position; }
	type particle struct {
		Kind     uint8
		_        [15]byte
		Position [4]float32
	}
	fmt.Printf("%x\n", clvalidate.ValueOf(particle{Kind: 7, Position: [4]float32{1}}))
	// Output:
	// 070000000000000000000000000000000000803f000000000000000000000000
}
