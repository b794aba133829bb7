int *own(int n) { return &n; } // expect: warning returned-address
int *through(void)
{
    int a[2] = { 0 };
    int *p = a + 1;
    return p; // expect: warning returned-address
}
int *either(int *given, int n) { return n ? given : &n; } // expect: warning returned-address
int *callers(int *given) { return given + 1; }
constant char *text(void) { return "lasts"; }

kernel void fits(void) { local float4 tile[2048]; }
kernel void overflows(void) { local float4 tile[2048]; local char one; } // expect: warning local-memory
kernel void through_a_call(void) { local char one; fits(); } // expect: warning local-memory
