// A barrier is flagged once for each condition that differs within a group.
void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }

kernel void divergent(int n)
{
    int id = get_local_id(0);
    if (id < n) {
        barrier(CLK_LOCAL_MEM_FENCE); // expect: warning divergent-barrier
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = id; i < n; i += 64)
        wait(); // expect: warning divergent-barrier
    if (get_global_id(0) % 2)
        n++;
    else
        wait(); // expect: warning divergent-barrier
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void uniform(global int *out, int n)
{
    int i;
    for (i = get_local_id(0); i < n; i += 64)
        out[i] = 0;
    for (i = 0; i < n; i++)
        wait();
    if (get_group_id(0) == 0 || get_global_id(0) / 64 == 1 || get_global_id(1) < n)
        wait();
    if (get_global_id(0) - get_local_id(0) < n)
        wait();
}

kernel void leaves_early(int n)
{
    if (n == 0)
        return;
    wait();
    if (get_global_id(0) >= n)
        return;
    wait(); // expect: warning divergent-barrier
    wait();
}
