//@ dxil 1: call float @dx.op.dot2.f32\(i32 54,
//@ dxil 1: call float @dx.op.dot3.f32\(i32 55,
//@ dxil 1: call float @dx.op.dot4.f32\(i32 56,
//@ dxil 1: = fmul
//@ dxil 2: call i32 @dx.op.tertiary.i32\(i32 48,
//@ dxil 1: call i32 @dx.op.tertiary.i32\(i32 49,
//@ spirv 3: OpDot
//@ in t0 float: 1 2 3 4  5 6 7 8
//@ in t1 int: 1 -2 3 4  5 6 7 8
//@ out u2 float: 5 17 38 70 14 53
StructuredBuffer<float4> Floats : register(t0);
StructuredBuffer<int4> Ints : register(t1);
RWStructuredBuffer<float> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  float4 a = Floats[0], b = Floats[1];
  Out[0] = dot(a.x, b.x);
  Out[1] = dot(a.xy, b.xy);
  Out[2] = dot(a.xyz, b.xyz);
  Out[3] = dot(a, b);
  Out[4] = dot(Ints[0].xyz, Ints[1].xyz);
  Out[5] = dot(uint2(Ints[0].wz), uint2(Ints[1].wz));
}
