// Each lane, and each choice, keeps its own origin.
// launch: --global 2 --arg out=4:fill=0 --arg n=1
kernel void origins_per_lane(global int *out, int n)
{
    int unused;
    int second; // origin
    int third; // origin
    int4 v = (int4)(unused, second, 1, 2);
    out[0] = v.z + v.w;
    out[1] = v.y; // expect: uninitialized
    int2 picked = select((int2)(unused, 5), (int2)(6, third), (int2)(-n));
    out[2] = picked.x;
    out[3] = picked.y; // expect: uninitialized
}
