// Lanes are selected from variables and from memory, by name and by number.
// launch: --global 1 --arg v=2:range --arg out=8 --arg n=2
//   --expect v=values=3,1,2,0,4,9,6,17 --expect out=values=30,1,6,7,513,4,3,0
kernel void lanes(global int4 *v, global int *out, int n)
{
    int4 own = (int4)(10, 20, 30, 40);
    out[0] = own[n];
    v[0].wx = v[0].xw;
    v[1].odd += (int2)(4, 10);
    out[1] = v[0].lo.y;
    out[2] = v[1][n];
    own.wzyx[n] = 7;
    out[3] = own.y;
    out[4] = as_short2((uchar4)(1, n, 3, 4)).x;
    out[5] = shuffle2(v[0], v[1], (uint2)(n + 10, 0)).x;
    int3 three = (int3)(1, 2, 3);
    three.hi = three.hi + (int2)(0, 5);
    out[6] = three.z;
    out[7] = any(own < 0);
}
