// launch: --global 2 --arg out=2 --expect out=values=1,2

// Both objects are alive from the kernel's first statement on.
kernel void clean_chosen_pointer_before_any_branch(global int *out)
{
    int a = 1, b = 2;
    out[get_global_id(0)] = *(get_global_id(0) ? &b : &a);
}
