// The faulty statement is skipped, so later errors are found too.
kernel void faults(global int *out)
{
    out[0] = (1 + ; // expect: error syntax
    out[1] = 2;
    flaot x = 1; // expect: error syntax
    for (int i = 0; i < 4; i++) {
        out[i] = ]; // expect: error syntax
    }
}
