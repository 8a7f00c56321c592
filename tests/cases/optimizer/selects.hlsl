// Small arms become selects, unless `[branch]` forbids it or they hold something convergent.
//@ args: -T ps_6_0
//@ dxil 2: br i1
//@ spirv 2: OpBranchConditional
float4 main(float4 x : X) : SV_Target {
  float4 y = x;
  if (x.x > 0) y.x = x.y * 2;
  [branch] if (x.y > 0) y.y = x.z * 2;
  if (x.z > 0) y.z = ddx(x.w);
  return y;
}
