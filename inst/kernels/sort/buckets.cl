// How classify.cl tells scatter.cl the bucket of each item: a byte each, in a work-item's own
// words.
#include "sort/items.cl"

#define GF_WORDS ((GF_ITEMS + 3) / 4)
#define GF_WORD_AT(w) ((i64)get_group_id(0) * (GF_WORDS * GF_GROUP) + GF_PLACE(w))
#define GF_BUCKET(words, k) (words[(k) / 4] >> ((k) % 4 * 8) & 255)

GF_FN void read_buckets(u32* words, const GF_GLOBAL u32* buckets) {
#pragma unroll
  for (int w = 0; w < GF_WORDS; ++w) words[w] = buckets[GF_WORD_AT(w)];
}

// GF_BUCKET for a k that is not a constant, which would move the words out of registers.
GF_FN u32 bucket_of(const u32* words, int k) {
  u32 word = 0;
#pragma unroll
  for (int w = 0; w < GF_WORDS; ++w) word |= w == k / 4 ? words[w] : 0;
  return word >> (k % 4 * 8) & 255;
}

// The start of a bucket that no one needs.
#define GF_DROPPED 0xffffffff
// Every definition of the quantile p of m values uses places within this of p * m.
#define GF_REACH 3
