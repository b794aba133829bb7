// A stored pointer keeps its object, however far it has gone.
// launch: --global 1 --arg a=4:fill=1 --arg b=4:fill=2 --arg far=17179869184 --expect b=fill=2
kernel void far_pointer_in_memory(global int *a, global int *b, long far)
{
    global int *kept[2] = { a + far, b - 3 };
    *kept[0] = 9; // expect: out-of-bounds
    a[0] = kept[1][3];
    a[1] = *(global int *)(((size_t)(b + 1) + 15) & ~15UL); // expect: out-of-bounds
}
