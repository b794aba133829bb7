// Each fault is reported once, and what follows from it not at all.
struct point { float x, y; };
int get_local_id(uint dimension); // expect: error return-type
kernel void faults(global float *out, int4 v)
{
    struct point p = { .z = 1 }; // expect: error undeclared
    float f = missing * 2; // expect: error undeclared
    out[missing] = f + p.x;
    out[0] = sqrt(1.0f, 2.0f) + 1; // expect: error argument-count
    out[1] = sqrt(p) + 1; // expect: error argument-type
    out[2] = v.q + 1; // expect: error type
    image2d_t image; // expect: error restriction
    out[3] = get_image_width(image);
}
