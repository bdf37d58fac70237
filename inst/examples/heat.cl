// One explicit step of the heat equation. The border, and the cells where `fixed` is true, keep
// their temperature. A work-group first copies its tile, with a rim of one cell, to local memory.
#define TILE 16
#define SIDE (TILE + 2)

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void heat_step(
    __global double* next, __global const double* u, __global const int* fixed, int rows, int cols,
    double rate) {
  __local double tile[SIDE][SIDE];
  const int top = get_group_id(0) * TILE - 1;
  const int left = get_group_id(1) * TILE - 1;
  for (int k = get_local_id(0) + TILE * get_local_id(1); k < SIDE * SIDE; k += TILE * TILE) {
    const int row = top + k % SIDE;
    const int col = left + k / SIDE;
    const int inside = row >= 0 && row < rows && col >= 0 && col < cols;
    tile[k / SIDE][k % SIDE] = inside ? u[row + (long)col * rows] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int i = get_local_id(0) + 1;
  const int j = get_local_id(1) + 1;
  if (top + i >= rows || left + j >= cols) return;
  const long cell = top + i + (long)(left + j) * rows;
  const int border = top + i == 0 || top + i == rows - 1 || left + j == 0 || left + j == cols - 1;
  const double around = tile[j][i - 1] + tile[j][i + 1] + tile[j - 1][i] + tile[j + 1][i];
  next[cell] = border || fixed[cell] ? tile[j][i] : tile[j][i] + rate * (around - 4 * tile[j][i]);
}
