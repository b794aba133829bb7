// launch: --kernel outer --global 2 --arg out=4:fill=0 --arg step=3,4 --expect out=values=0,3,14,14
typedef struct { int first, rest; } Step;

kernel void inner(global int *out, Step step) { out[get_global_id(0)] += step.first * get_global_id(0); }

kernel void outer(global int *out, Step step)
{
    inner(out, step);
    out[2 + get_global_id(0)] = 10 + step.rest;
}
