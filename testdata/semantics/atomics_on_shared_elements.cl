// Work-items that share an element get the values that they would get one after another, however many they are.
// embedded-only: a device may take work-items in any order
// launch: --global 200 --local 200 --arg narrow=8:fill=0 --arg wide=8:fill=0 --arg olds=200:fill=0 --arg wrong=1:fill=0
//   --arg sharing=200 --expect wrong=fill=0
// launch: --global 200 --local 200 --arg sharing=32 --expect wrong=fill=0
// launch: --global 200 --local 200 --arg sharing=45 --expect wrong=fill=0
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define OPERAND(T, i) ((T)(((i) % 3 ? ~0UL : 0UL) ^ (0x100000001UL << (i) % 31)))

#define TRY(T, elements, function, result)                          \
    if (id < 8)                                                     \
        elements[id] = 0x5a5a5a5a;                                  \
    barrier(CLK_GLOBAL_MEM_FENCE);                                  \
    olds[id] = function(elements + id / sharing, OPERAND(T, id));   \
    barrier(CLK_GLOBAL_MEM_FENCE);                                  \
    for (int first = 0; id == 0 && first < 200; first += sharing) { \
        T value = 0x5a5a5a5a;                                       \
        for (int i = first; i < min(first + sharing, 200); i++) {   \
            T x = OPERAND(T, i);                                    \
            *wrong += olds[i] != value;                             \
            value = result;                                         \
        }                                                           \
        *wrong += elements[first / sharing] != value;               \
    }                                                               \
    barrier(CLK_GLOBAL_MEM_FENCE);

#define TRY_BOTH(name, result) TRY(uint, narrow, atomic_##name, result) TRY(ulong, wide, atom_##name, result)

kernel void atomics_on_shared_elements(global uint *narrow, global ulong *wide, global ulong *olds, global int *wrong, int sharing)
{
    int id = get_global_id(0);
    TRY_BOTH(add, value + x)
    TRY_BOTH(and, value & x)
    TRY_BOTH(or, value | x)
    TRY_BOTH(xor, value ^ x)
    TRY_BOTH(xchg, x)
    TRY_BOTH(max, max(value, x))
}
