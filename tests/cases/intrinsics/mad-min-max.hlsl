//@ dxil 1: call float @dx.op.tertiary.f32\(i32 46,
//@ dxil 1: call i32 @dx.op.tertiary.i32\(i32 48,
//@ dxil 1: call i32 @dx.op.tertiary.i32\(i32 49,
//@ dxil 2: call i32 @dx.op.binary.i32\(i32 39,
//@ dxil 2: call i32 @dx.op.binary.i32\(i32 40,
//@ spirv 1: Fma
//@ spirv 2: UMax
//@ spirv 2: UMin
//@ in t0 int: 2 3 4 -1
//@ out u1 int: 10 1 14 -1 2 -1 3
StructuredBuffer<int4> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int4 i = In[0];
  uint4 u = i;
  float4 f = i;
  Out[0] = mad(f.x, f.y, f.z);
  Out[1] = mad(i.w, i.y, i.z);
  Out[2] = mad(u.y, u.z, u.x);
  Out[3] = max(u.x, u.w);
  Out[4] = min(u.x, u.w);
  Out[5] = __builtin_dx_umax_i32(i.y, i.w);
  Out[6] = __builtin_dx_umin_i32(i.y, i.w);
}
