// flags: --std CL2.0
// launch: --global 1 --arg out=5:fill=0 --expect out=values=1,2,4,8,3
global int counter = 7;

static int kind(int *p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }

kernel void generic_queries(global int *out)
{
    local int shared;
    local atomic_int ticket;
    int own, expected = 1;
    out[0] = kind(out);
    out[1] = kind(&shared);
    out[2] = kind(&own);
    out[3] = ++counter;
    atomic_init(&ticket, 3);
    atomic_compare_exchange_strong(&ticket, &expected, 9);
    out[4] = expected;
}
