// Two kernels that share a buffer. The first leaves its last element unwritten, and the second reads it.
//
// launch: --kernel differences --global 8 --arg in=8:range=0,3 --arg steps=8 --arg count=8
// launch: --kernel doubled --global 8 --arg out=8 --expect out=7:fill=6

kernel void differences(global const int *in, global int *steps, int count)
{
    int i = get_global_id(0);
    if (i + 1 < count)
        steps[i] = in[i + 1] - in[i];
}

kernel void doubled(global const int *steps, // origin
                    global int *out)
{
    int i = get_global_id(0);
    out[i] = 2 * steps[i]; // expect: uninitialized
}
