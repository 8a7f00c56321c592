// Every way out of an interlock ends it, and it ends as soon as the last access has been made.
//@ only: spirv
//@ args: -T ps_6_6
//@ spirv 1: OpBeginInvocationInterlockEXT
//@ spirv 3: OpKill
//@ spirv 1: OpEndInvocationInterlockEXT\s+OpKill
//@ spirv: OpImageWrite [^\n]*\s+OpEndInvocationInterlockEXT
//@ spirv: OpDecorate %Order Coherent
//@ spirv: ShadingRateInterlockOrderedEXT
RasterizerOrderedTexture2D<uint> Order : register(u0);

[noinline] void reject(uint count) {
  if (count > 8) discard;
}

float4 main(float4 at : SV_Position, uint sample : SV_SampleIndex, uint rate : SV_ShadingRate) : SV_Target {
  clip(at.z);
  uint count = Order[uint2(at.xy)];
  reject(count);
  Order[uint2(at.xy)] = count + 1;
  clip(at.w);
  return count;
}
