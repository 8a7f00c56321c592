// A cbuffer is read by rows, whatever is indexed at run time.
//@ in b0 uint: 1 2 1 0
//@ in b0 float: 10 11 12 0  20 21 22 0  30 31 32 0
//@ in b0 float: 1 2 0 0  3 4 0 0  5 6 0 0
//@ in b0 float: 1 2 3 0  4 5 6 0
//@ in b0 double: 2.5 7
//@ out u1 float: 22 6 6 6 1 7
cbuffer Constants : register(b0) {
  uint one;
  uint two;
  bool flag;
  float3 vectors[3];
  column_major float2x3 columns;
  row_major float2x3 rows;
  double2 wide;
};
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = vectors[one][two];
  Out[1] = columns[one][two];
  Out[2] = rows[one][two];
  Out[3] = columns[1].z;
  Out[4] = flag;
  Out[5] = (float)wide[one];
}
