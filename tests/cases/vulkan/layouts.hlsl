// Only vectors of 32 bits or less are packed by the default rules.
//@ only: spirv
//@ spirv: %type_Constants 1 Offset 4\n
//@ spirv: %type_Constants 3 Offset 32\n
//@ spirv: %type_Constants 4 Offset 48\n
//@ spirv: %type_Constants 4 RowMajor
cbuffer Constants {
  float a;
  float3 b;
  float c;
  double2 d;
  float2x3 e;
}
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = a;
}
