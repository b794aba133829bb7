// Collatz lengths: 64-bit integers, in loops that a few work-items keep running.
kernel void collatz(global uint *out)
{
  uint steps = 0;
  for (ulong n = get_global_id(0) + 1; n != 1; steps++)
    if (n % 2) n = 3 * n + 1; else n /= 2;
  out[get_global_id(0)] = steps;
}
