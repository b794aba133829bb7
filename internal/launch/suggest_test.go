package launch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSuggest(t *testing.T) {
	files := sampleFiles(t)
	for _, c := range []struct{ source, given, want string }{
		{`kernel void k(global const int *in, global int *out, global int *sum, local int *tile, uint numItems, int offset, float gain, S s)
			{ out[get_global_id(0)] = 1; *sum += 1; }`, "",
			"--global 256 --local 64 in=256:random out=256 sum=256:random tile=64 numItems=256 offset=0 gain=1 s=1"},
		{`int y(void) { return get_global_id(1); } kernel void k(image2d_t in, write_only image2d_t out, sampler_t s, int width, int imageheight) { y(); }`, "",
			"--global 32x32 --local 8x8 in=32x32:random out=32x32 s=clamp_to_edge:nearest width=32 imageheight=32"},
		{`kernel void k(image2d_t in, write_only image2d_t out, int w, int h) { get_group_id(1); }`, "--arg in=@p.png",
			"--global 2x1 --local 2x1 in=@p.png out=2x1 w=2 h=1"},
		{`__attribute__((reqd_work_group_size(3, 5, 1))) kernel void k(global void *p, char n) { p++; }`, "",
			"--global 33x35 --local 3x5 p=33x35:uint4:random n=33"},
		{`struct Big { char c[1 << 19]; }; struct Hidden; kernel void k(constant struct Big *a, constant struct Hidden *b, char n) {}`, "",
			"--global 256 --local 64 a=2:random b=256:random n=127"},
	} {
		program := programOf(t, c.source)
		given, err := ParseText("text", c.given)
		require.NoError(t, err)
		options, err := Suggest(given, program, files, 0)
		require.NoError(t, err)
		text := strings.Join(Spell(options), " ")
		assert.Equal(t, "--kernel k "+c.want, strings.ReplaceAll(text, "--arg ", ""))
		_, err = Bind(Group(options), program, files, 0)
		assert.NoError(t, err, text)
	}
}

func TestAnImageSuitsItsFunctions(t *testing.T) {
	program := programOf(t, `uint4 get(image2d_t from) { return read_imageui(from, (int2)0); }
		kernel void k(image2d_t a, write_only image2d_t b, image2d_t c) { get(a); write_imagei(b, (int2)0, (int4)0); read_imagef(c, (int2)0); }`)
	plan, err := bindText(program, "--global 1 --arg a=@p.png --arg b=1x1 --arg c=@p.png", sampleFiles(t))
	require.NoError(t, err)
	for i, want := range []string{"unsigned_int8", "signed_int32", "unorm_int8"} {
		assert.Equal(t, want, plan.Memory[i].image.Type)
	}
}
