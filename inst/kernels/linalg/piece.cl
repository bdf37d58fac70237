// A warp is 32 work-items. It holds pieces of a product, of 16 x 8 `number`s, laid out as NVIDIA's
// mma instruction wants them; other devices do the same sums with fma().

#if GF_DOUBLE && GF_MATRIX_ROWS
#define GF_MMA 1
#else
#define GF_MMA 0
#endif

// Where the e-th of a work-item's four sums lies in its piece.
#define GF_QUAD(item) ((item) % 32 / 4)
#define GF_MEMBER(item) ((item) % 4)
#define GF_SUM_ROW(item, e) (GF_QUAD(item) + (e) / 2 * 8)
#define GF_SUM_COL(item, e) (2 * GF_MEMBER(item) + (e) % 2)

#if GF_MMA
// Adds four terms. A work-item gives term GF_MEMBER of the rows GF_QUAD and GF_QUAD + 8 of the left
// factor, and of the column GF_QUAD of the right one.
GF_FN void multiply_piece(double* sums, double upper, double lower, double b) {
#if GF_MATRIX_ROWS == 16
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(upper), "d"(lower), "d"(b));
#else
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(sums[0]), "+d"(sums[1])
               : "d"(upper), "d"(b));
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(sums[2]), "+d"(sums[3])
               : "d"(lower), "d"(b));
#endif
}
#endif
