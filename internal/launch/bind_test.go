package launch

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/ir/unit"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt"
	"github.com/clvalidate/clvalidate/parser"
	"github.com/clvalidate/clvalidate/validator"
)

const (
	testLimit = 1 << 20
	prelude   = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
		typedef struct { char c; int2 v; union { float f; uint u; }; short a[2]; } S;
		`
)

func programOf(t testing.TB, text string) *ast.Program {
	t.Helper()
	tree, err := parser.Parse("k.cl", []byte(prelude+text), parser.Options{Std: "CL2.0"})
	require.NoError(t, err)
	program, diagnostics := validator.Check(tree, validator.Options{})
	require.NotNil(t, program, "%v", diagnostics)
	return unit.Open(program).Program
}

func bindText(program *ast.Program, text string, files fs.FS) (*Plan, error) {
	options, err := ParseText("text", text)
	if err != nil {
		return nil, err
	}
	return Bind(Group(options), program, files, testLimit)
}

// bindOne binds options to a kernel with the given parameters.
func bindOne(t *testing.T, params, text string, files fs.FS) (*Plan, error) {
	t.Helper()
	return bindText(programOf(t, "kernel void k("+params+") {}"), "--global 1 "+text, files)
}

// contents returns the elements of memory, with a space between two.
func contents(n *Named) string {
	var elements []string
	for i := range n.length() {
		elements = append(elements, string(n.appendElement(nil, i)))
	}
	return strings.Join(elements, " ")
}

// finish does what follows each launch, as if the kernels had changed nothing.
func finish(t testing.TB, plan *Plan) (*Report, string) {
	t.Helper()
	var out bytes.Buffer
	report := &Report{}
	for _, step := range plan.Steps {
		for _, do := range step.after {
			require.NoError(t, do(&out, report))
		}
	}
	return report, out.String()
}

func TestArguments(t *testing.T) {
	for _, c := range []struct {
		param, options string
		want           msanrt.Arg
	}{
		{"int p", "p=-2", msanrt.Value{0xfe, 0xff, 0xff, 0xff}},
		{"char p", "p=0x80", msanrt.Value{0x80}},
		{"uchar p", "p=010", msanrt.Value{10}},
		{"long p", "p=-9223372036854775808", msanrt.Value{7: 0x80}},
		{"float p", "p=1.5f", msanrt.Value{2: 0xc0, 3: 0x3f}},
		{"float p", "p=-inf", msanrt.Value{2: 0x80, 3: 0xff}},
		{"double p", "p=0x1p1", msanrt.Value{7: 0x40}},
		{"half2 p", "p=1,-2", msanrt.Value{0, 0x3c, 0, 0xc0}},
		{"char3 p", "p=7", msanrt.Value{7, 7, 7, 0}},
		{"char p", "p=1 --arg p=2", msanrt.Value{2}},
		{"S p", "p=1,2,3,2,5,6", msanrt.Value{0: 1, 8: 2, 12: 3, 19: 0x40, 20: 5, 22: 6, 23: 0}},
		{"S p", "p.u=9 --arg p.a.1=4 --arg p.v=1", msanrt.Value{8: 1, 12: 1, 16: 9, 22: 4, 23: 0}},
		{"local float3 *p", "p=4x2", msanrt.Local(128)},
		{"local void *p", "p=3:short", msanrt.Local(6)},
		{"global int *p", "p=null", (*msanrt.Buffer)(nil)},
		{"global short *p", "p=2:wo", &msanrt.Buffer{Data: make([]byte, 4), Uninitialized: true, WriteOnly: true}},
		{"global char *p", "p=ro:values=1", &msanrt.Buffer{Data: []byte{1}, ReadOnly: true}},
		{"sampler_t p", "p=linear:normalized:repeat", msanrt.FilterLinear | msanrt.NormalizedCoords | msanrt.AddressRepeat},
		{"image1d_array_t p", "p=2x3:r:unorm_int8", &msanrt.Image{Order: "r", Type: "unorm_int8", Width: 2, Height: 1, Depth: 1, Layers: 3, Data: make([]byte, 6)}},
		{"image3d_t p", "p=1x1x2", &msanrt.Image{Order: "rgba", Type: "float", Width: 1, Height: 1, Depth: 2, Layers: 1, Data: make([]byte, 32)}},
	} {
		plan, err := bindOne(t, c.param, "--arg "+c.options, nil)
		require.NoError(t, err, c.options)
		assert.Equal(t, c.want, plan.Steps[0].Args[0], c.options)
	}
}

func TestContents(t *testing.T) {
	for _, c := range []struct{ element, options, want string }{
		{"int", "p=3:fill=-1", "-1 -1 -1"},
		{"float3", "p=2:fill=1,2,0.1", "1,2,0.1 1,2,0.1"},
		{"int2", "p=2:range", "0,1 2,3"},
		{"uchar", "p=3:range=1,-1", "1 0 255"},
		{"float", "p=3:range=0.5", "0.5 1.5 2.5"},
		{"float", "p=values=nan,-0,1e-7,inf", "nan -0 1e-07 inf"},
		{"void", "p=2:ushort2:range=5,5", "5,10 15,20"},
		{"atomic_uint", "p=1:fill=4294967295", "4294967295"},
		{"S", "p=2:fill=1 --arg p.f=2.5", "1,1,1,2.5,1,1 1,1,1,2.5,1,1"},
		{"S", "p.c=3", "3,0,0,0,0,0"},
		{"int", "p=0:fill=0", ""},
		// The first outputs of SplitMix64 for the seed 1234567 are widely published.
		{"ulong", "p=2:random=0,18446744073709551615:seed=1234567", "6457827717110365317 3203168211198807973"},
		{"int", "p=2:random=-100,99:seed=1234567", "-30 -66"},
		{"float", "p=2:random:seed=1234567", "0.35007954 0.1736441"},
	} {
		plan, err := bindOne(t, "global "+c.element+" *p", "--arg "+c.options, nil)
		require.NoError(t, err, c.options)
		assert.Equal(t, c.want, contents(plan.Memory[0]), c.options)
	}
}

func TestRandomInputsDifferByName(t *testing.T) {
	plan, err := bindOne(t, "global int *a, global int *b", "--arg a=8:random --arg b=8:random --arg a=8:random:seed=12638187200555641996", nil)
	require.NoError(t, err)
	again, err := bindOne(t, "global int *a", "--arg a=8:random", nil)
	require.NoError(t, err)
	assert.NotEqual(t, contents(plan.Memory[0]), contents(plan.Memory[1]))
	assert.Equal(t, contents(plan.Memory[0]), contents(again.Memory[0]), "the seed is the name's FNV-1a hash")
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ param, options, want string }{
		{"int count", "", "'k' has no argument for 'count'\n  for int count, give for example --arg count=1"},
		{"int count", "--arg cuont=1", `no parameter "cuont"; did you mean 'count'?`},
		{"int p", "--arg 5", "--arg takes NAME=VALUE"},
		{"int p", "--arg p=1.5", "text:1:18: argument 'p' (int p): \"1.5\" is no int\n  --arg p=1 "},
		{"uint p", "--arg p=-1", "does not fit in uint"},
		{"char p", "--arg p=128", "does not fit in char"},
		{"half p", "--arg p=1e6", "does not fit in half"},
		{"float4 p", "--arg p=1,2", "takes 4 numbers, or one for all, not 2\n  --arg p=1,1,1,1"},
		{"S p", "--arg p.zzz=1", "the choices are c, v, f, u, a"},
		{"S p", "--arg p.a.2=1", "numbered from 0 to 1"},
		{"global S *p", "--arg p=2 --arg p.c=1", "a buffer that has contents"},
		{"global int *p", "--arg p=1,2,3", "--arg p=values=1,2,3,4"},
		{"global int *p", "--arg p=fill=0", "the length is missing"},
		{"global int *p", "--arg p=4:radnom", "did you mean 'random'?"},
		{"global int *p", "--arg p=data.npy", "a file is written @FILE"},
		{"global int *p", "--arg p=4:fill=0:range", "only one of"},
		{"global int *p", "--arg p=4:random=9,1", "the smaller first"},
		{"global int *p", "--arg p=4:seed=1", "seed goes only with random"},
		{"global int *p", "--arg p=4:values=1,2", "take 4 numbers, but there are 2"},
		{"global int2 *p", "--arg p=values=1,2,3", "each int2 takes 2 numbers"},
		{"global int *p", "--arg p=same=p", "no buffer or image has the name"},
		{"global int *p", "--arg p=@gone.bin", "cannot read gone.bin"},
		{"global int *p", "--arg p=4294967296x4294967296x2", "--max-memory"},
		{"global char *p, global char *q", "--arg p=600000 --arg q=600000", "argument 'q' (global char *q): the arguments need more"},
		{"local int *p", "--arg p=4:fill=0", "local memory takes a length"},
		{"image2d_t p", "--arg p=16", "has 2 numbers, but 16 has 1"},
		{"image2d_t p", "--arg p=0x4", "must be from 1"},
		{"image2d_t p", "--arg p=4x4:srgba:float", "does not go with"},
		{"image2d_t p", "--arg p=100000x100000", "--max-memory"},
		{"image2d_t p, global int *q", "--arg p=1x1 --arg q=same=p", "'p' is an image2d_t"},
		{"sampler_t p", "--arg p=repeat", "repeat needs normalized"},
		{"sampler_t p", "--arg p=linear:nearest", "nearest does not go with linear"},
		{"void", "--kernel kk", `no kernel "kk"`},
		{"void", "--global 1,2,3,4", "one to three whole numbers"},
		{"void", "--global 4294967296x4294967296", "work-items"},
		{"void", "--local 1x1", "as many numbers as --global"},
		{"void", "--gloabl 1", "did you mean '--global'?"},
		{"void", "--local --offset 1", "--local needs a value"},
		{"void", "--arg 'p=1", "lacks a closing '"},
		{"global int *p", "--arg p=4 --print q", `no buffer or image has the name "q"`},
		{"global int *p", "--arg p=4 --save p", "write it as --save p=result.npy"},
		{"global float *p", "--arg p=4 --save p=p.png", "a PNG has two dimensions"},
		{"global S *p", "--arg p=4 --save p=p.npy", "mixes several"},
		{"global int *p", "--arg p=4 --expect p=4", "the contents are missing"},
		{"global int *p", "--arg p=4 --expect p=values=1", "take 4 numbers"},
		{"global int *p", "--arg p=4 --expect p=5:fill=0", "from 1 to 4"},
		{"global int *p", "--arg p=4 --expect p=fill=0:abs=-1", "no tolerance"},
	} {
		_, err := bindOne(t, c.param, c.options, nil)
		assert.ErrorContains(t, err, c.want, c.options)
	}
}

func TestSequence(t *testing.T) {
	program := programOf(t, `kernel void a(global int *in, global int *out, char n) {} kernel void b(global int *in, global int *out, short n) {}`)
	plan, err := bindText(program, `
		--kernel a --global 4x2 --local 2,1 --offset=0x1 --arg in=same=out --arg out=4 --arg n=3
		--kernel b --global 4 --arg in=same=out --arg out=8 \
		--kernel b --global 4 --arg in=same=out --arg out=same=in
		--kernel a --global 4`, nil)
	require.NoError(t, err)
	require.Len(t, plan.Steps, 4)
	assert.Equal(t, [][]uint64{{4, 2}, {2, 1}, {0, 1}}, [][]uint64{plan.Steps[0].Global, plan.Steps[0].Local, plan.Steps[0].Offset})
	first, second := plan.Steps[0].Args[1], plan.Steps[1].Args[1]
	assert.NotSame(t, first, second)
	for i, want := range [][2]msanrt.Arg{{first, first}, {first, second}, {second, first}, {second, first}} {
		assert.Same(t, want[0], plan.Steps[i].Args[0], "launch %d", i)
		assert.Same(t, want[1], plan.Steps[i].Args[1], "launch %d", i)
	}
	assert.Equal(t, msanrt.Value{3, 0}, plan.Steps[1].Args[2], "a value that is carried over takes the new type")
}

func TestPrintAndSummary(t *testing.T) {
	plan, err := bindOne(t, "constant int2 *a, write_only image2d_t b, global int *c",
		"--arg a=2:range --arg b=2x2:r:unorm_int8:range --arg c=100:range --print a --print b", nil)
	require.NoError(t, err)
	_, printed := finish(t, plan)
	assert.Equal(t, "a[0] = 0,1\na[1] = 2,3\nb[0,0] = 0\nb[1,0] = 1\nb[0,1] = 2\nb[1,1] = 3\n", printed)
	assert.Regexp(t, `^b: 2x2 of r unorm_int8\n  0  1  2  3\nc: 100 of int\n  0  1 .* 26  \.\.\.\n$`, plan.Summary())
}

func TestExpect(t *testing.T) {
	for _, c := range []struct {
		element, got, want string
		met                bool
	}{
		{"float", "1,nan,inf,-0", "values=1,nan,inf,0", true},
		{"float", "1.0000001", "fill=1", false},
		{"float", "1.0000001", "fill=1:ulp=1", true},
		{"float", "-1.0000002", "fill=-1:ulp=1", false},
		{"float", "0", "fill=3.4028235e38:ulp=1", false},
		{"float", "101", "fill=100:rel=0.01", true},
		{"float", "102", "fill=100:rel=0.01:abs=0.5", false},
		{"float", "nan", "fill=1:abs=1e30", false},
		{"float", "1", "fill=inf:rel=1", false},
		{"long", "9223372036854775807", "fill=9223372036854775806", false},
		{"char", "-1", "fill=1:abs=2", true},
		{"char", "-128", "fill=127:abs=2", false},
		{"int", "0,1,7", "2:range", true},
		{"int", "0,1,7", "range", false},
	} {
		plan, err := bindOne(t, "global "+c.element+" *p", "--arg p=values="+c.got+" --expect p="+c.want, nil)
		require.NoError(t, err, c)
		report, _ := finish(t, plan)
		assert.Equal(t, c.met, report.Mismatches == nil, c)
	}
}

func FuzzOptions(f *testing.F) {
	program := programOf(f, `kernel void k(global S *a, float3 b, local int *c) {} kernel void i(image2d_t a, sampler_t s, global uchar4 *d) {}`)
	f.Add("--kernel k --global 2x2 --arg a=2:random:seed=1 --arg a.v.1=2 --arg b=1,2,3 --arg c=4 --expect a=1:range:ulp=2 --print a --kernel k --global 1")
	f.Add("--kernel i --global 1 --arg a=r:half_float:@p.png --arg s=clamp --arg d=@a.npy --save a=x.png --save d=x.npy --expect a=@p.png")
	f.Add("--kernel i --global 1 --arg a=2x2:rgb:unorm_short_565:fill=1 --arg s=none --arg d=1x1:values=1,2,3,4 --expect d=@a.npy --save d=d.png")
	files := sampleFiles(f)
	f.Fuzz(func(t *testing.T, text string) {
		if options, err := ParseText("text", text); err == nil {
			_, _ = Suggest(options, program, files, testLimit)
		}
		if plan, err := bindText(program, text, files); err == nil {
			finish(t, plan)
			for _, memory := range plan.Memory {
				assert.LessOrEqual(t, len(memory.data), testLimit)
				assert.EqualValues(t, job.Product(memory.extents...), memory.length())
			}
			plan.Summary()
		}
	})
}
