// An error needs an access that is certain once its statement runs.
constant int table[3] = { 1, 2, 3 };
typedef struct { int a[2]; int after; } holder;

kernel void certain(global int *out, global holder *h)
{
    int a[4] = { 0 }, grid[2][3] = { 0 }, four = 4;
    int4 v = 0;
    int *p = a + 2;
    global int *none = 0;
    out[0] = a[4]; // expect: error out-of-bounds
    a[-1] = 0; // expect: error out-of-bounds
    a[four]++; // expect: error out-of-bounds
    out[1] = table[3]; // expect: error out-of-bounds
    out[2] = grid[0][3]; // expect: error out-of-bounds
    out[3] = h->a[2]; // expect: error out-of-bounds
    out[4] = v[4]; // expect: error out-of-bounds
    out[5] = p[2]; // expect: error out-of-bounds
    out[6] = *(p - 3); // expect: error out-of-bounds
    *none = 1; // expect: error out-of-bounds
    v = vload4(0, p); // expect: error out-of-bounds
    vstore2(v.xy, 2, a); // expect: error out-of-bounds
    out[7] = a[5]; // clvalidate: allow out-of-bounds // expect: error out-of-bounds
}

kernel void likely(global int *out, int n)
{
    int a[4] = { 0 };
    out[0] = n ? a[4] : 0; // expect: warning out-of-bounds
    for (int i = 0; i <= 4; i++)
        a[i] = 1; // expect: warning out-of-bounds
    for (int i = 3; i >= 0; i--)
        a[i] = a[i - 1]; // expect: warning out-of-bounds
}

kernel void harmless(global int *out, int n)
{
    int a[4] = { 0 }, five = 5, moved = 4;
    int *end = &a[4], *far = a + 9;
    moved--;
    out[0] = end[-1] + far[-6] + a[moved] + sizeof(a[9]) + vload3(0, a + 1).z;
    if (five < 4 && n)
        out[1] = a[five];
    out[2] = five < 4 ? a[five] : 0;
    for (int i = 0; i <= 4; i++) {
        if (i < 4)
            a[i] = 1;
    }
    for (int i = 0; i < 8; i++) {
        if (i == n)
            break;
        a[i] = 1;
    }
    for (int i = 0; i < 5; i += 3)
        a[i] = 1;
}

kernel void guarded(global int *out, global float *in, int n)
{
    int *none = 0, few[4] = { 0 }, past = 4;
    if (none) out[0] = *none;
    if (none != 0) out[0] = *none;
    out[1] = ((global float4 *)(in + ((n * 16) >> 2)))->x + ((global float4 *)(in + n * 8 / 2))->x;
    if (sizeof(int) == 8) out[0] = *(global long *)(out + 1) + ((long16 *)few)->x;
    switch (n) {
    case 0:
        if (past >= 4) break;
        out[0] = few[past];
    default:
        out[0] = few[past]; // expect: error out-of-bounds
    }
    if (!none) return;
    out[0] = *none;
}
