// An atomic needs its natural alignment, whatever the pointer's type says.
// launch: --global 1 --arg bytes=8:fill=0 --expect bytes=fill=0
typedef int loose __attribute__((aligned(1)));

kernel void atomic_through_packed_typedef(global uchar *bytes)
{
    atomic_inc((global loose *)(bytes + 1)); // expect: misaligned
}
