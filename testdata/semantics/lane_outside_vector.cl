// launch: --global 1 --arg v=2:range --arg out=1 --arg n=4 --expect out=values=0
kernel void lane_outside_vector(global int4 *v, global int *out, int n)
{
    int4 own = 1;
    own[n] = 2; // expect: out-of-bounds
    *out = v[0][n]; // expect: out-of-bounds
}
