// flags: --halt-on-error
// launch: --global 2 --arg data=1:fill=1
kernel void silenced_finding_does_not_halt(global int *data)
{
    int value = data[get_global_id(0)]; // clvalidate: allow out-of-bounds
    data[value + 1] = 0; // expect: out-of-bounds
    data[2] = 0;
}
