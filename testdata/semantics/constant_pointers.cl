// Constant tables point at each other, and printf reads strings that only the run chooses.
// launch: --global 2 --arg out=2 --expect out=values=20,3 --print out
constant int low[] = { 1, 2, 3 }, high[] = { 10, 20, 30 };
constant int *constant tables[] = { high, &low[1] };
constant char *constant names[] = { "zero", "one" };
constant char format[] = "[%-6s|%.2s|%5s] %v2hld %#x %c\n";

kernel void constant_pointers(global int *out)
{
    size_t i = get_global_id(0);
    out[i] = tables[i][1];
    printf(format, names[i], names[1 - i], "%d", (int2)(i, -1), 255, 'a' + (int)i);
}
