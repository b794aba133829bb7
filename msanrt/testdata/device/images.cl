// Reads through each kind of sampler, and coordinates outside the image.
// launch: --global 5,4 --arg from=4x4:random --arg to=4x4 --arg given=none --arg out=20:fill=0
constant sampler_t wrapped = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t from, write_only image2d_t to, sampler_t given, global float4 *out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 texel = read_imagef(from, at); // expect: out-of-bounds
    write_imagef(to, at.yx, texel); // expect: out-of-bounds
    texel += read_imagef(from, wrapped, convert_float2(at) * 0.3f) + read_imagef(from, given, at * 1000);
    out[get_global_linear_id()] = texel * get_image_width(from);
}
