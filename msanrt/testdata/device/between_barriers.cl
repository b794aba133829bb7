// A check that does not change from turn to turn starts a branch that has barriers, as the other branch does.
// launch: --global 4 --local 4 --arg out=4:fill=9 --arg in=5:range=1 --arg n=2 --arg m=0
kernel void k(global int *out, global int *in, int n, int m)
{
    local int tile[4];
    size_t me = get_local_id(0);
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (m == 0) {
            sum += in[me * 2]; // expect: out-of-bounds
            barrier(CLK_LOCAL_MEM_FENCE);
            if (me != 0) tile[me] = sum;
            barrier(CLK_LOCAL_MEM_FENCE);
        } else {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (me < 2) tile[me] = sum;
            barrier(CLK_LOCAL_MEM_FENCE);
            sum += tile[me];
        }
    }
    out[me] = sum;
}
