// The sum of the products of two values, in the type `number`.

typedef number Dot;

GF_FN Dot dot_empty(void) { return 0; }
GF_FN Dot dot_add(Dot acc, number a, number b) { return fma(a, b, acc); }
GF_FN Dot dot_merge(Dot a, Dot b) { return a + b; }
