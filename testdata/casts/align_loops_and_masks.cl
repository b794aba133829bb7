// Every value that a variable is given counts, so a loop's stride and a mask are proofs too.
kernel void align_loops_and_masks(global float *in, global float4 *out, int n)
{
    for (int i = 0; i < n; i += 4)
        out[0] += *(global float4 *)(in + i);
    for (int i = 2; i < n; i += 4)
        out[1] += *(global float4 *)(in + i); // expect: error cast-align
    for (int i = 0; i < n; i += 2)
        out[2] += *(global float4 *)(in + i); // expect: warning cast-align
    out[3] = *(global float4 *)(in + (n & ~3));
    out[4] = *(global float4 *)(in + (n * 4 | 1)); // expect: error cast-align
    out[5] = *(global float4 *)(in + mad24(n, 8, 4));
    out[6] = *(global float4 *)(in + (n ? 4 : 8));
    out[7] = *(global float4 *)(in + (n ? 4 : 5)); // expect: warning cast-align
    out[8] = *(global float4 *)(in + 4 * n - 8);
    out[9] = *(global float4 *)(in + (uchar)(260 * n));
    int escaped = 0;
    int *alias = &escaped;
    *alias = n;
    out[10] = *(global float4 *)(in + escaped); // expect: warning cast-align
}
