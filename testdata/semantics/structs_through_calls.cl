// Structs are passed and returned by value, and nested calls of one function keep their arguments apart.
// launch: --global 1 --arg out=8 --arg given=1,2,3,4,5 --expect out=values=4,24,1,6,3,9,2,7
typedef struct { char tag; long total; short parts[3]; } Sum;

static Sum add(Sum a, Sum b)
{
    a.tag += b.tag;
    a.total += b.total;
    for (int i = 0; i < 3; i++)
        a.parts[i] += b.parts[i];
    return a;
}

static int bump(Sum *s) { return ++s->total; }
static long total_of(Sum s, int ignored) { return s.total; }

kernel void structs_through_calls(global int *out, Sum given)
{
    Sum one = { 1, 10, { 0, 1 } };
    Sum all = add(add(given, one), add(one, given));
    out[0] = all.tag;
    out[1] = all.total;
    out[2] = given.tag;
    out[3] = add(given, given).parts[0];
    out[4] = (out[0] ? given : one).parts[0];
    Sum a, b;
    a = b = add(given, (Sum){ .parts[2] = 4 });
    out[5] = a.parts[2];
    out[6] = b.total;
    given.tag = 7;
    out[7] = given.tag + 0 * total_of(one, bump(&one));
}
