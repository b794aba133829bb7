// Sparse product: doubles and longs, gathered from scattered places.
kernel void doubles(global const double *values, global const long *columns, global double *out)
{
  size_t row = get_global_id(0), count = get_global_size(0);
  double sum = 0;
  for (int i = 0; i < 16; i++)
    sum += values[(columns[row] * 31 + i * 17) % count] * values[(row + i) % count];
  out[row] = sum;
}
