// Only the work-items that take the branch move a texel, across more lanes than one word of a mask has.
// flags: --std CL2.0
// launch: --global 200 --local 200 --arg from=200x1:r:float:range=1 --arg to=200x1:r:float --arg wrong=200:fill=1
//   --expect wrong=fill=0
// embedded-only: PoCL has no half texels
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void texels_of_scattered_lanes(read_only image2d_t from, read_write image2d_t to, global int *wrong)
{
    int x = get_global_id(0);
    bool moves = x % 7 < 4 || (x > 50 && x < 140);
    if (moves)
        write_imageh(to, (int2)(199 - x, 0), read_imageh(from, (int2)(x, 0)));
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    float4 expected = (float4)(moves ? x + 1 : 0, 0, 0, 1);
    wrong[x] = any(read_imagef(to, (int2)(199 - x, 0)) != expected);
}
