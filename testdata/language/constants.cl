// Sizes, types and values as the assumed device has them.
#define CHECK(condition) _Static_assert(condition, #condition)
#define IS(value, type) CHECK(__builtin_types_compatible_p(__typeof__(value), type))
struct mixed { char c; float3 v; short s; };
struct __attribute__((packed)) tight { char c; long l; };
struct raised { char c; _Alignas(32) int i; };
CHECK(sizeof(struct mixed) == 48 && __builtin_offsetof(struct mixed, s) == 32);
CHECK(sizeof(struct tight) == 9 && _Alignof(struct tight) == 1);
CHECK(sizeof(struct raised) == 64);
CHECK(vec_step(int3) == 4 && sizeof(size_t) == 8 && sizeof("ab" "c") == 4);
CHECK(-7 / 2 == -3 && -7 % 2 == -1 && (1 << 33) == 2 && -1 > 0u && (char)200 == -56 && '\xff' == -1);
CHECK(__builtin_choose_expr(0, 1, 2) == 2 && __builtin_constant_p(1 + 1) && (3 ?: 4) == 3);
CHECK(FP_ILOGB0 == INT_MIN);
IS(2147483648, long);
IS(0x80000000, uint);
IS((char)1 + (char)1, int);
IS(1u + 1L, long);
IS(1.0f + 1, float);
IS(1.0f + 1.0, double);
IS((double2)(1) < (double2)(2), long2);
IS(((float3)(1)).hi, float2);
IS(abs((char4)(1)), uchar4);
IS(upsample((short)1, (ushort)1), int);
IS(__builtin_fabsf(1), float);
IS(__builtin_popcountl(1), int);
