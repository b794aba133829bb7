// cross ignores the fourth lane, and a format may come through a variable that never changes.
// launch: --global 1 --arg out=1 --expect out=values=1
kernel void cross_and_format(global float *out)
{
    float4 x, y;
    x.xyz = (float3)(1, 0, 0);
    y.xyz = (float3)(0, 1, 0);
    *out = cross(x, y).z;
    constant char *format = "%.1f\n";
    printf(format, *out);
}
