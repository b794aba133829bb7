// The fourth coordinate of a 3D image is ignored.
// launch: --global 1 --arg volume=2x2x2:fill=3 --arg out=1
kernel void fourth_coordinate(read_only image3d_t volume, global float *out)
{
    int4 at, flat; // origin
    at.xyz = (int3)1;
    flat.xy = (int2)1;
    *out = read_imagef(volume, at).x;
    read_imagef(volume, flat); // expect: uninitialized
}
