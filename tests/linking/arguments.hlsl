// The two compilers give different LLVM types to one matrix, struct or array.
//@ args: -T lib_6_3 | -T cs_6_0
//@ args: -T lib_6_6 -Od | -T cs_6_6
//@ args: -T lib_6_3 | -T lib_6_6
//@ args: -T lib_6_x | -T cs_6_0
//@ args: -T lib_6_6 | -T lib_6_3
//@ in t0 int: 0 1 2
//@ out u1 float: 29 1 8 3 20 30 40 50 6 60 8 0 1 7 3
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

struct Inner { float2 pair; int count; };
struct Outer { bool flag; float3x2 columns; row_major float2x3 rows; Inner inner[2]; };

float pick(Outer outer, int index, inout float3 lanes, out float2x2 square);
float3x2 turn(float2x3 matrix_, bool2 keep);
Outer make(int seed);
float sum(float values[3], uint first);

#if PART == 0
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  Outer outer = make(In[2]);
  float3 lanes = {1, 2, 3};
  float2x2 square;
  Out[0] = pick(outer, In[1], lanes, square);
  Out[1] = lanes.x;
  Out[2] = lanes.y;
  Out[3] = lanes.z;
  Out[4] = square._11;
  Out[5] = square._12;
  Out[6] = square._21;
  Out[7] = square._22;
  float3x2 turned = turn(float2x3(1, 2, 3, 4, 5, 6), bool2(In[1], In[0]));
  Out[8] = turned._31 + turned._21 + turned._11;
  Out[9] = outer.rows._23;
  float values[3] = {1, 3, 5};
  Out[10] = sum(values, In[1]);
  Out[11] = turned._32;
  Out[12] = outer.flag;
  Out[13] = outer.inner[In[1]].count;
  Out[14] = outer.columns[In[1]][In[0]];
}
#elif PART == 1
export float pick(Outer outer, int index, inout float3 lanes, out float2x2 square) {
  lanes[index] += outer.columns[index + 1][index];
  square = float2x2(outer.rows._12_13, outer.rows._21_22);
  return outer.flag ? outer.inner[index].pair[index] + outer.rows[0][index] : -1;
}

export float3x2 turn(float2x3 matrix_, bool2 keep) {
  return transpose(float2x3(keep.x ? matrix_[0] : 0, keep.y ? matrix_[1] : 0));
}

export Outer make(int seed) {
  Outer outer = {seed > 1, 1, 2, 3, 4, 5, 6, 10, 20, 30, 40, 50, 60, 0, 1, seed, 8, 9, seed + 5};
  return outer;
}

export float sum(float values[3], uint first) {
  float total = 0;
  for (uint i = first; i < 3; i++) total += values[i];
  return total;
}
#endif
