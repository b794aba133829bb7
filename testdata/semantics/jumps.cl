// Work-items part and meet again through every kind of jump.
// launch: --global 8 --local 4 --arg out=8 --expect out=values=104,4,1010,112,18,1020,126,28
kernel void jumps(global int *out)
{
    int id = get_global_id(0), sum = 0;
    switch (id % 3) {
    case 0:
        sum += 100;
        break;
    case 2:
        sum += 1000;
    default:
        sum += 0;
    }
    int i = 0;
    do {
        if (i & 1)
            continue;
        sum += 2;
    } while (++i < 2 * id);
    if (id & 1)
        goto inside;
    for (i = 0; i < 3; i++) {
        sum += ({ if (i == 2) break; 1; });
    inside:
        if (id & 1)
            i = 3;
    }
again:
    if (id-- > 0) {
        sum += 2;
        goto again;
    }
    out[get_global_id(0)] = sum;
}
