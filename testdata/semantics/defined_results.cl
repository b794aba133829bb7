// What OpenCL C leaves undefined has one result on both back ends.
// launch: --global 1 --arg out=10 --arg least=-2147483648 --arg huge=1e30 --arg zero=0
//   --expect out=values=-2147483648,0,2147483647,2147483647,-2147483648,0,0,2,-2147483648,1
kernel void defined_results(global int *out, int least, float huge, int zero)
{
    out[0] = least / (zero - 1);
    out[1] = least % (zero - 1);
    out[2] = least - 1;
    out[3] = (int)huge;
    out[4] = (int)-huge;
    out[5] = (int)(huge * huge * zero);
    out[6] = (uint)-huge;
    out[7] = 1 << (zero + 33);
    out[8] = -least;
    out[9] = clamp(zero, 5, zero + 1);
}
