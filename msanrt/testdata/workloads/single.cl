// Checksum by one work-item, with a table that it builds first.
kernel void single(global const uchar *text, global uint *table)
{
  for (uint i = 0; i < 256; i++) {
    uint entry = i;
    for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? entry >> 1 ^ 0xedb88320u : entry >> 1;
    table[i] = entry;
  }
  uint sum = ~0u;
  for (int i = 0; i < 1048576; i++) sum = table[(sum ^ text[i]) & 255] ^ sum >> 8;
  table[256] = ~sum;
}
