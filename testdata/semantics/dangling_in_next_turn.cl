// A variable of a loop's body is a new one in each turn, however the last turn ended.
// launch: --global 1 --arg out=2:fill=0
kernel void dangling_in_next_turn(global int *out)
{
    int *previous = 0;
    for (int i = 0; i < 2; i++) {
        int own = i;
        if (previous)
            out[0] = *previous; // expect: dangling
        previous = &own;
        out[1] = *previous;
        if (i == 0)
            continue;
    }
}
