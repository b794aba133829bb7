// Shadow and origins move with the bytes, in either direction and between address spaces.
// launch: --global 1 --arg out=5:fill=0 --arg n=12
kernel void overlapping_memmove(global int *out, int n)
{
    int first; // origin
    int own[4] = { 1, 2, first, 4 };
    local int shared[4];
    __builtin_memmove(own + 1, own, n);
    __builtin_memcpy(shared, own, sizeof(own));
    __builtin_memmove(shared, shared + 1, n);
    out[0] = shared[0] + shared[1];
    out[1] = shared[2]; // expect: uninitialized
    __builtin_memset(shared, 0, n);
    out[2] = shared[2];
    __builtin_memcpy(out + 3, shared + 2, 8); // expect: uninitialized
    __builtin_memset(own, 0, 2 * n); // expect: out-of-bounds
}
