// Generic, stored, forged and dangling pointers, through calls from several places.
// launch: --kernel k --global 4,2 --local 2,2 --offset 3,1 --arg out=64:fill=7 --arg scratch=5 --arg forged=0x123400000000000
typedef struct { char tag; float3 v; } Padded;
global int counter = 40;
constant int table[3] = { 1, 2, 3 };
global int *constant where = &counter;

int get(int *p, int i) { return p[i]; } // expect: out-of-bounds
int twice(int *p, int i) { return get(p, 0) + get(p, i); }
int *escape(void) { int gone = 1, *p = &gone; return p; }
Padded half_made(int tag) { Padded p; p.tag = tag; return p; }

kernel void other(global int *unused) { int own[2] = { 1, 2 }; unused[0] = get(own, 1) + get(unused, 1); }

kernel void k(global int *out, local char *scratch, ulong forged)
{
    int me = get_local_linear_id(), mine[2] = { me, 2 }, grid[2][3] = { 0 };
    local int shared[4];
    out += 8 * get_global_linear_id();
    shared[me] = me;
    out[0] = get(mine, 1) + get(shared + me, 0) + get(where, 0) + twice(mine, me);
    out[1] = *escape(); // expect: dangling
    out[2] = *(int *)forged; // expect: out-of-bounds
    out[3] = table[me]; // expect: out-of-bounds
    out[3] += grid[0][me + 1]; // expect: out-of-bounds
    out[4] = *(global int *)((global char *)(out + 7) - me); // expect: misaligned
    out[5] = scratch[me + 1]; // expect: uninitialized
    Padded copy = half_made(me);
    out[6] = copy.tag;
    out[6] += copy.v.y; // expect: uninitialized
    ASAN_POISON_MEMORY_REGION(&mine[1], 2);
    out[7] = mine[me & 1] + __asan_address_is_poisoned(mine + 1); // expect: poisoned
}
