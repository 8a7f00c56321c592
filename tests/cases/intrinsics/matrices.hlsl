// Element-wise functions take matrices, and products take those that SPIR-V has no type for.
//@ in t0 int: 1 -2 3 4 5 -6
//@ out u1 int: 1 2 3 4 5 6   1 0 3 3 3 0   1 1 0 1 1 1
//@ out u1 int: 14 -24 -24 77   14 -24 -24 77   14 -24   -7 -12 15   14   1 -2 -2 4   1 4 -2 5 3 -6   1 0   502
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
static uint next = 0;

template <typename T, int R, int C> void put(matrix<T, R, C> m) {
  for (int row = 0; row < R; row++)
    for (int column = 0; column < C; column++)
      Out[next++] = m[row][column];
}

[numthreads(1, 1, 1)]
void main() {
  int2x3 i = int2x3(In[0], In[1], In[2], In[3], In[4], In[5]);
  float2x3 f = i;
  put(abs(f));
  put(clamp(i, 0, 3));
  put(sign(uint2x3(i - 3)));
  put(mul(i, transpose(i)));
  put(mul(f, transpose(f)));
  put(int1x2(mul(i, i[0])));
  put(int1x3(mul(i[0].xy, i)));
  put(mul(float1x3(f[0]), float3x1(f[0])));
  put(mul(int2x1(i[0].xy), int1x2(i[0].xy)));
  put(transpose(i));
  put(bool1x2(any(i == 5), all(i < 5)));
  Out[next] = round(determinant(mul(f, transpose(f))));
}
