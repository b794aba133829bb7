// flags: --profile webcl
typedef struct { int a; } box;
constant sampler_t clamped = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t unbounded = CLK_FILTER_NEAREST; // expect: error webcl
constant sampler_t strange = 0x104; // expect: error webcl
int never_defined(void);
int never_called(void);
int open(box b) { return b.a; }
kernel void by_value(box b) {} // expect: error webcl
kernel void empty(void) {}

kernel void restricted(global box *boxes, global int *out, local int *tile, image2d_t picture, sampler_t given)
{
    sampler_t copy = given;
    sampler_t unset; // expect: error webcl
    out[0] = open(*boxes) + read_imagei(picture, copy, (int2)0).x + read_imagei(picture, clamped, (int2)0).x;
    read_imagei(picture, CLK_ADDRESS_NONE, (int2)0); // expect: error webcl
    (void)picture; // expect: error webcl
    empty(); // expect: error webcl
    never_defined(); // expect: error webcl
    prefetch(out, 1); // expect: error webcl
    async_work_group_copy(tile, out, 1, 0); // expect: error webcl
    goto end; // expect: error webcl
end:;
}
