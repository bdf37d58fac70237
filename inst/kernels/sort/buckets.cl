// How classify.cl tells scatter.cl the bucket of each item: a byte each, in a work-item's own
// words.
#include "sort/items.cl"

#define GF_WORDS ((GF_ITEMS + 3) / 4)
#define GF_WORD_AT(w) ((i64)get_group_id(0) * (GF_WORDS * GF_GROUP) + GF_PLACE(w))
#define GF_BUCKET(words, k) (words[(k) / 4] >> ((k) % 4 * 8) & 255)

// The start of a bucket that no one needs.
#define GF_DROPPED 0xffffffff
// Every definition of the quantile p of m values uses places within this of p * m.
#define GF_REACH 3
