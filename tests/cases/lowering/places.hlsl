// Swizzles of swizzles, matrix swizzles, variable lanes and bit-fields, as the targets of assignments.
//@ in t0 int: 1 13
//@ out u1 int: 1 20 3 10  8 2 13 7  -3 5 1 5
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int4> Out : register(u1);

struct Packed {
  int small : 4;
  uint middle : 3;
  uint flag : 1;
};

[numthreads(1, 1, 1)]
void main() {
  int4 v = int4(1, 2, 3, 4);
  v.wzyx.x = 10;
  v.xy[In[0]] = 20;
  Out[0] = v;

  int2x2 m = {1, 2, 3, 4};
  m._22_11 = int2(7, 8);
  m[In[0]][0] = In[1];
  Out[1] = int4(m);

  Packed packed = (Packed)0;
  packed.small = In[1];
  int stored = (packed.middle = In[1]);
  packed.flag++;
  Out[2] = int4(packed, stored);
}
