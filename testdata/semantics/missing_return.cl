// A missing return value is a finding only where it is used.
// launch: --global 2 --arg out=2:fill=0
static int half_of(int n) // origin
{
    if (n % 2 == 0)
        return n / 2;
}

kernel void missing_return(global int *out)
{
    half_of(1);
    out[get_global_id(0)] = half_of(get_global_id(0)); // expect: uninitialized
}
