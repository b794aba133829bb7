// The distance from the least integer fits only the unsigned type, and is still checked as an index.
// launch: --global 1 --arg out=7 --arg in=values=0,1
//   --expect out=values=2147483648,4294967295,128,255,2147483648,1,7
kernel void least_integer_distance(global uint *out, global const int *in)
{
    int least = in[0] + INT_MIN, table[1025] = {0};
    out[0] = abs(least);
    out[1] = abs_diff(least, INT_MAX);
    out[2] = abs((char)(in[0] - 128));
    out[3] = abs_diff((char4)(in[0] - 128), (char4)127).z;
    out[4] = abs((int3)least).y;
    out[5] = abs(in[0] + LONG_MIN) >> 63;
    table[1023 + in[1]] = 7;
    out[6] = table[abs(least) >> 21];
}
