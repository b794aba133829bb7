// Prefix sums: small groups, and local buffers that swap roles.
kernel void scan(global const uint *in, global uint *out)
{
  local uint first[16], second[16];
  local uint *from = first, *to = second;
  uint id = get_local_id(0);
  from[id] = in[get_global_id(0)];
  for (uint step = 1; step < 16; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[id] = id >= step ? from[id] + from[id - step] : from[id];
    local uint *swap = from; from = to; to = swap;
  }
  out[get_global_id(0)] = from[id];
}
