// Edge filter: bytes in, shorts out, and an output that starts uninitialized.
kernel void bytes(global const uchar *in, global short *out, int size)
{
  int x = get_global_id(0), y = get_global_id(1);
  short sum = 0;
  if (x > 0 && y > 0 && x < size - 1 && y < size - 1)
    for (int j = -1; j <= 1; j++)
      for (int i = -1; i <= 1; i++)
        sum += (in[(y + j) * size + x + i] ^ (uchar)(x * y)) * (i + 2 * j);
  out[y * size + x] = sum;
}
