kernel void formats(global int *p, int i, long l, float f, int4 v, char c)
{
    printf("%d %u %ld %f %v4hld %c %hhd %s %p %%\n", i, i, l, f, v, c, c, "text", p);
    printf("%d", f); // expect: warning printf-format
    printf("%d", l); // expect: warning printf-format
    printf("%d", v); // expect: warning printf-format
    printf("%v4hd", v); // expect: warning printf-format
    printf("%s", p); // expect: warning printf-format
    printf("%d %d", i); // expect: warning printf-format
    printf("%d", i, i); // expect: warning printf-format
    printf("%y", i); // expect: warning printf-format
}
