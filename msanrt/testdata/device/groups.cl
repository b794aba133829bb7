// What OpenCL C 1.2 lacks, and the order and text of printed output.
// launch: --global 4,4 --local 2,2 --arg out=256:fill=0 --arg total=2:fill=0
kernel void k(global int *out, global atomic_long *total)
{
    local atomic_int count;
    int me = get_local_linear_id(), id = get_global_linear_id();
    out += 16 * id;
    printf("%d: %s %5.2f %v2hhx|", id, "a */ b", id / 3.0f, (uchar2)(me, 255));
    if (me == 0) atomic_init(&count, 10);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    printf("%ld\n", -(long)id);
    atomic_fetch_add_explicit(&count, me, memory_order_relaxed);
    atomic_fetch_max(total, id);
    out[0] = work_group_reduce_add(id);
    out[1] = work_group_scan_exclusive_max(id - 3);
    out[2] = as_int(sub_group_scan_inclusive_add(id * 0.1f));
    out[3] = work_group_broadcast(id, 0, 1);
    out[4] = work_group_any(me == 2) + 2 * work_group_all(me < 3);
    out[5] = atomic_load(&count);
    out[6] = ctz(id) + ctz((char2)(id, 8)).x;
    out[7] = get_sub_group_local_id() + 10 * get_sub_group_size() + 100 * get_enqueued_local_size(1);
}
