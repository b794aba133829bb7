// One work-item of many touches poison, with each size of element and in each address space.
// launch: --global 64 --local 64 --arg wide=65:fill=0 --arg out=64
kernel void poison_among_lanes(global long *wide, global int *out)
{
    local uchar bytes[64];
    short own[4] = {1, 2, 3, 4};
    int i = get_local_id(0), sum = 0;
    bytes[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 37) {
        ASAN_POISON_MEMORY_REGION((global char *)(wide + 64) + 7, 1);
        ASAN_POISON_MEMORY_REGION(bytes + 63, 1);
        ASAN_POISON_MEMORY_REGION(own + 1, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    sum += wide[i] + bytes[i / 2] + own[2] + own[i % 2 * 2];
    sum += wide[i + 1]; // expect: poisoned
    sum += wide[64]; // expect: poisoned
    sum += bytes[i]; // expect: poisoned
    sum += own[1]; // expect: poisoned
    sum += own[i % 4]; // expect: poisoned
    sum += vload2(0, wide + i).x; // expect: poisoned
    out[i] = sum;
}
