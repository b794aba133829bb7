// #pragma pack caps the alignment of members, and a bare aligned attribute asks for 16.
// launch: --global 1 --arg out=6 --arg tight=values=1,700
//   --expect out=values=5,6,8,16,700,9
#pragma pack(push, outer, 1)
typedef struct { char tag; int value; } Tight;
#define TWO 2
#pragma pack(push, TWO)
typedef struct { char tag; int value __attribute__((aligned(8))); } Even;
#pragma pack(pop, outer)
typedef struct { char tag; int value; } Loose;
typedef struct { char tag; } __attribute__((aligned)) Bare;

kernel void packed_by_pragma(global int *out, global Tight *tight)
{
    Tight own[2] = { { 1, 8 }, { 2, 9 } };
    out[0] = sizeof(Tight);
    out[1] = sizeof(Even);
    out[2] = sizeof(Loose);
    out[3] = sizeof(Bare);
    out[4] = tight->value;
    out[5] = own[tight->tag].value;
}
