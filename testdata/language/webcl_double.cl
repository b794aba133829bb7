// flags: --profile webcl
kernel void hidden_double(global float *out)
{
    out[0] = convert_double(out[1]); // expect: error extension
    out[1] = as_double(1L); // expect: error extension
}
