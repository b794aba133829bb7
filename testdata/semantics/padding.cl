// Padding is no finding in a union either. An asynchronous copy moves all four lanes of a 3-vector,
// and an empty initializer zeroes them. The names collide with generated ones.
// launch: --global 2 --local 2 --arg fn=8:range --arg out=9 --arg unions=2
//   --expect out=values=0,1,2,3,4,5,6,7,0
typedef struct { char tag; int value; } Pair;
typedef union { Pair pair; long both; } Either;

kernel void size(global int *fn, global int *out, global Either *unions)
{
    local int3 staged[2];
    event_t copied = async_work_group_copy(staged, (global int3 *)fn, 2, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy((global int3 *)out, staged, 2, 0);
    wait_group_events(1, &copied);
    float3 empty = {};
    out[8] = ((int *)&empty)[fn[3]];

    Either either;
    either.pair.tag = 1;
    either.pair.value = 2;
    unions[get_global_id(0)] = either;
}
