// A buffer's shadow goes from launch to launch, and origins go through private and local memory by the lane.
// launch: --kernel first --global 3 --arg data=8
// launch: --kernel second --global 4 --local 4 --arg out=4:fill=0
kernel void first(global int *data) { data[get_global_id(0)] = 5; }

kernel void second(global int *data, global int *out)
{
    local int4 parked[4];
    int me = get_local_id(0), never, held[4] = { 0 };
    parked[me] = (int4)(1, never, data[me], 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore4(parked[3 - me], 0, held);
    out[me] = held[0] + held[3];
    out[me] += held[1]; // expect: uninitialized
    out[me] += held[2]; // expect: uninitialized
    atomic_inc(data + 4 + me); // expect: uninitialized
    out[me] += data[4 + me];
}
