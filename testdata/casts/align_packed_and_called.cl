// A packed member is less aligned than its type, and a called kernel's argument is no buffer's base.
typedef struct __attribute__((packed)) { char tag; int words[4]; } record;
typedef struct { int4 head; int words[4]; } padded;
kernel void inner(global int *in, global int4 *out)
{
    out[0] = *(global int4 *)in; // expect: warning cast-align
}
kernel void outer(global record *r, global padded *p, global int4 *out, int n)
{
    out[0] = *(global int4 *)r->words; // expect: error cast-align
    out[1] = *(global int4 *)r[n].words; // expect: warning cast-align
    out[2] = *(global int4 *)p[n].words;
    inner(p->words + 1, out);
}
