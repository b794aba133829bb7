// Median of nine: a private array that is partly filled, with indices that differ between work-items.
kernel void median(global const uint *in, global uint *out)
{
  size_t id = get_global_id(0);
  uint window[12];
  for (int i = 0; i < 9; i++) {
    uint value = in[(id + i * 101) % get_global_size(0)] * 2654435761u;
    int j = i;
    for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
    window[j] = value;
  }
  out[id] = window[4];
}
