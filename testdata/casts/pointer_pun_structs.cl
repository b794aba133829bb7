// Two views must agree on where the pointers are, even after a detour through void.
typedef struct { global int *data; ulong size; } span;
typedef struct { global float *data; long size; } other_span;
typedef struct { ulong size; global int *data; } swapped;
kernel void pointer_pun_structs(global int *in, global ulong *out)
{
    span s = { in, 4 };
    out[0] = **(global int **)&s;
    out[1] = ((other_span *)&s)->size;
    out[2] = ((swapped *)&s)->size; // expect: warning cast-pointer-pun
    out[3] = *(uchar *)&s; // expect: warning cast-pointer-pun
    void *any = &s;
    out[4] = ((span *)any)->size;
    out[5] = *(ulong *)any; // expect: warning cast-pointer-pun
    span copy;
    __builtin_memcpy(&copy, &s, sizeof s);
}
