// launch: --global 4 --arg out=4 --expect out=values=10,21,12,23

// The loop is only ever entered in its middle, and x carries a value from one turn to the next.
kernel void clean_switch_into_loop_keeps_variable(global int *out)
{
    int g = get_global_id(0), x, turns = 0;
    switch (g >> 8) {
        do {
            if (g > 8)
                x = 0;
            out[g] = x;
    case 0:
            if (g & 1)
                x = 20 + g;
            else
                x = 10 + g;
        } while (++turns < 2);
    }
}
