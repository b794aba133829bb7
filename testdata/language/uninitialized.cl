// An error is a read that nothing can have written, where a run would report it.
kernel void certain(global int *out, int n)
{
    int stored, tested, index, summed, array[2], late, inner;
    out[0] = stored; // expect: error uninitialized
    out[1] = stored;
    if (tested > 0) // expect: error uninitialized
        out[index] = 1; // expect: error uninitialized
    out[2] = summed + n; // expect: error uninitialized
    out[3] = array[n]; // expect: error uninitialized
    out[4] = late; // expect: error uninitialized
    late = 1;
    for (int i = 0; i < n; i++) {
        int fresh;
        out[5] = fresh; // expect: error uninitialized
        fresh = inner = i;
    }
}

kernel void likely(global int *out, int n)
{
    int sum, masked, maybe, product;
    for (int i = 0; i < n; i++) {
        sum += out[i]; // expect: warning uninitialized
        product = product * i; // expect: warning uninitialized
    }
    out[0] = sum + product;
    out[1] = masked & 0; // expect: warning uninitialized
    out[2] = n ? maybe : 0; // expect: warning uninitialized
}

void fill(int *p) { *p = 1; }

kernel void harmless(global int *out, int n)
{
    int filled, previous, branch, unused, cleared, array[2];
    local int shared;
    float4 lanes;
    struct { int a, b; } original, copy;
    fill(&filled);
    fill(array);
    for (int i = 0; i < n; i++) {
        if (i > 0)
            out[i] = previous;
        previous = i;
    }
    if (n)
        branch = 1;
    (void)unused;
    cleared &= 0;
    lanes.x = 1;
    copy = original;
    out[0] = filled + array[0] + branch + sizeof(unused) + cleared + lanes.x + shared;
}

kernel void jumps(global int *out)
{
    int x;
    goto set;
use:
    out[0] = x;
    return;
set:
    x = 1;
    goto use;
}
