// const can be dropped at any depth, and on the way into a built-in.
kernel void const_nested(global const int *in, global int *out)
{
    global const int *p = in;
    **(global int **)&p = 1; // expect: warning cast-const
    out[0] = **(global const int *const *)&p;
    __builtin_memset(in, 0, 4); // expect: warning cast-const
    out[1] = vload2(0, in).y;
    out[2] = *(global int *)in; // clvalidate: allow cast-const
}
