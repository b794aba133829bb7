// A strided copy touches its elements, and not the gaps between them.
// launch: --global 2 --local 2 --arg in=8:range --arg out=4 --expect out=values=0,2,4,6
kernel void stride_over_poison(global int *in, global int *out)
{
    local int staged[4];
    ASAN_POISON_MEMORY_REGION(in + 1, sizeof(int));
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_strided_copy(staged, in, 4, 2, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy(out, staged, 4, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_strided_copy(staged, in + 1, 2, 2, 0); // expect: poisoned
    wait_group_events(1, &copied);
}
