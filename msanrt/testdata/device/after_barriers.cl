// Only some work-items fail each check, just where paths that skip a barrier or a loop come in.
// launch: --global 8 --local 4 --arg out=7:fill=9 --arg n=3
kernel void k(global int *out, int n)
{
    local int tile[4];
    size_t me = get_local_id(0), id = get_global_id(0);
    int sum = 0, more = 0;
    for (int t = 0; t < n; t++) {
        if (me != 2) tile[me] = t;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (sum > 100) more++; // expect: uninitialized
    if (n > 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        out[id] = more; // expect: out-of-bounds
    }
    for (int t = 0; t < n; t++) more += tile[(me + t) & 3] & t;
    if (id < 7) out[id] += more; // expect: uninitialized
}
