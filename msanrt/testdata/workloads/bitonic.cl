// Bitonic sort of each group: exchanges in local memory under divergent tests.
static void order(local uint *a, local uint *b, bool ascending)
{
  if ((*a > *b) == ascending) { uint t = *a; *a = *b; *b = t; }
}

kernel void bitonic(global uint *data, local uint *keys)
{
  uint id = get_local_id(0);
  keys[id] = data[get_global_id(0)] * 2654435761u;
  for (uint size = 2; size <= get_local_size(0); size *= 2)
    for (uint gap = size / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if ((id ^ gap) > id) order(&keys[id], &keys[id ^ gap], (id & size) == 0);
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = keys[id];
}
