// A matrix that is passed by reference lies in its declared order, whichever compiler made each side.
//@ args: -T lib_6_3 -Zpr | -T cs_6_3
//@ args: -T lib_6_6 -Zpr -Od | -T lib_6_6
//@ args: -T lib_6_3 | -T cs_6_0
//@ in t1 uint: 1
//@ out u0 float: 12 4 6 3 2
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
void raise(inout float2x3 given, uint index);
float pick(float2x3 given[2], uint index);
void fill(out row_major int2x2 square);

#if PART == 0
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  float2x3 one = {1, 2, 3, 4, 5, 6}, pair[2] = {one, one * 3};
  raise(one, In[0]);
  Out[0] = one._12;
  Out[1] = one._21;
  Out[2] = pick(pair, In[0]);
  int2x2 square;
  fill(square);
  Out[3] = square._21;
  Out[4] = square._12;
}
#elif PART == 1
export void raise(inout float2x3 given, uint index) { given[0][index] += 10; }
export float pick(float2x3 given[2], uint index) { return given[index]._12; }
export void fill(out row_major int2x2 square) { square = int2x2(1, 2, 3, 4); }
#endif
