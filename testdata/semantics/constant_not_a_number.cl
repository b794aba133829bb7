// A driver's compiler folds these calls, and must still keep the checks around their results.
// launch: --global 1 --arg out=3 --arg zero=0 --expect out=values=33,1,0
#define COUNT(x) count += table[isnan(x) + zero]

kernel void constant_not_a_number(global int *out, int zero)
{
    int table[2] = {0, 1}, count = 0, quotient;
    int3 quotients;
    float whole;
    COUNT(ceil(NAN)); COUNT(floor(NAN)); COUNT(round(NAN)); COUNT(trunc(NAN));
    COUNT(exp(NAN)); COUNT(exp2(NAN)); COUNT(exp10(NAN)); COUNT(expm1(NAN));
    COUNT(half_exp(NAN)); COUNT(half_exp2(NAN)); COUNT(half_exp10(NAN));
    COUNT(native_exp(NAN)); COUNT(native_exp2(NAN)); COUNT(native_exp10(NAN));
    COUNT(native_sin(NAN)); COUNT(native_cos(NAN)); COUNT(native_tan(INFINITY));
    COUNT(sinh(NAN)); COUNT(tanh(NAN)); COUNT(tgamma(NAN)); COUNT(pown(NAN, 3)); COUNT(rootn(NAN, 3));
    COUNT(modf(NAN, &whole)); COUNT(whole);
    COUNT(exp((float2)(1, NAN)).y); COUNT(floor((float3)NAN).z); COUNT(pown((double2)NAN, (int2)(0, 1)).y);
    COUNT(exp((double)NAN)); COUNT(floor((double)NAN));
    COUNT(remainder(INFINITY, -6.3e-10f)); COUNT(remainder(3e9f, 0.0f));
    COUNT(remquo(3e9f, 0.0f, &quotient)); COUNT(remquo((double3)3e9, (double3)0, &quotients).z);
    out[0] = count;
    out[1] = pown((double2)NAN, (int2)(0, 1)).x;
    out[2] = table[convert_int_rtn(NAN) + convert_int_rtp(NAN) + quotient + quotients.z + zero];
}
