// Two ways to sum floats, each with a common fault.
// A check flags the cast in reduce4. Running reduce.sim finds the fault in reduce.

kernel void reduce(global const float *in, global float *sums, uint count)
{
    local float partial[64]; // origin
    size_t id = get_local_id(0);

    // Past the end of the input, a work-item leaves its slot unset.
    if (get_global_id(0) < count)
        partial[id] = in[get_global_id(0)];

    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            partial[id] += partial[id + step];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0]; // expect: uninitialized
}

// in[0] is a scale, and the values follow it.
kernel void reduce4(global const float *in, global float *sums)
{
    global const float4 *values = (global const float4 *)(in + 1); // expect: error cast-align
    sums[get_global_id(0)] = dot(values[get_global_id(0)], (float4)in[0]);
}
