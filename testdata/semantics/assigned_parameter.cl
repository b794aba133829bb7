// A parameter starts initialized in every work-item, whatever an earlier one left in it.
// launch: --global 4096 --local 64 --arg out=4096 --arg n=5 --expect out=fill=9
kernel void assigned_parameter(global int *out, int n)
{
    int steps[3], i = get_global_id(0), first = n;
    steps[0] = steps[1] = 1;
    n -= steps[i % 2];
    out[i] = first + n;
    for (int turn = 0; turn < 2; turn++)
        n = n > 0 && turn ? steps[i % 2 + 1] : n;
}
