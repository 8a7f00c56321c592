// Nested blocks would take cubic time and space on SPIR-V, so a long run of cases that fall through is laid out flat.
//@ in t0 int: 0 17 39 40 41 77
//@ out u1 int: 40 23 1 100 1010 10
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

#define TWO(n) case n: sum++; case n + 1: sum++;
#define TEN(n) TWO(n) TWO(n + 2) TWO(n + 4) TWO(n + 6) TWO(n + 8)

[numthreads(6, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  int sum = 0;
  switch (In[thread]) {
    case 41: sum += 1000;
    default: sum += 10; break;
    TEN(0) TEN(10) TEN(20) TEN(30) break;
    case 40: sum = 100;
  }
  Out[thread] = sum;
}
