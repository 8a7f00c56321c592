// SPIR-V has no matrices of integers or bools, nor of one row or column.
//@ args: -T cs_6_0 -fvk-use-dx-layout
//@ only: spirv
//@ in t0 int: 1 4 2 5 3 6  1 2 3 4 5 6  0 7 0 1  8 9 10  1
//@ out u1 int: 4 5 6  4 5 6  1 1 0  8 9 10
struct Matrices {
  column_major int2x3 columns;
  row_major int2x3 rows;
  column_major bool2x2 truths;
  int1x3 single;
  int one;
};
StructuredBuffer<Matrices> In : register(t0);
RWStructuredBuffer<int3> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0].columns[In[0].one];
  Out[1] = In[0].rows[In[0].one];
  Out[2] = int3(In[0].truths[1], In[0].truths[0][1]);
  Out[3] = In[0].single[0];
}
