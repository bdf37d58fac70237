// The number of TRUE values, among fewer than 2^31.

typedef int Count;

GF_FN Count count_empty(void) { return 0; }
GF_FN Count count_add(Count acc, int x) { return acc + (x > 0); }
GF_FN Count count_merge(Count a, Count b) { return a + b; }
