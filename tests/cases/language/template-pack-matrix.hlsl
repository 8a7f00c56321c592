// `#pragma pack_matrix` does not reach a type that depends on a template's parameter.
//@ in t1 float: 1 2 3 4  1 2 3 4  1 2 3 4
//@ out u0 float: 3 3 2
#pragma pack_matrix(row_major)

template <typename T, typename U> struct Box {
  T whole;
  matrix<U, 2, 2> made;
  float2x2 plain;
};

RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<Box<float2x2, float> > In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0].whole[0][1];
  Out[1] = In[0].made[0][1];
  Out[2] = In[0].plain[0][1];
}
