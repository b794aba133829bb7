// The object follows a pointer through variables. An end pointer is no fault.
kernel void size_through_variables(global int4 *out, int n)
{
    int pair[2] __attribute__((aligned(16))) = { 0 };
    int *first = pair;
    out[0] = *(int4 *)first; // expect: error cast-size
    out[1] = *(int4 *)(pair + 4 * n); // expect: error cast-size
    char *end = (char *)(pair + 2);
    int4 *same = &*(int4 *)pair; // expect: warning cast-size
    out[2].x = end[-1] + (same != 0);
}
