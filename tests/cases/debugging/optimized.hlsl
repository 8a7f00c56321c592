// Optimised code names the values that it still has, lane by lane, and says when one is gone.
//@ args: -T ps_6_0 -Zi -Qembed_debug -fspv-debug=vulkan
//@ dxil: value\(metadata float %\w+, .*var:"color" !DIExpression\(DW_OP_bit_piece, 64, 32\)
//@ dxil 0: value\(metadata float %\w+, .*var:"color" !DIExpression\(DW_OP_bit_piece, 96, 32\)
//@ dxil: value\(metadata float 2.0+e\+00, .*var:"gain"
//@ dxil: value\(metadata float undef, .*var:"gain"
//@ dxil 0: = alloc[a]|dx.nothin[g]|var:"unuse[d]"
//@ spirv: (%\w+) = OpImageSampleImplicitLod .*\n.* DebugValue
//@ spirv: DebugValue %\w+ %float_2
//@ spirv: OpUndef %float
//@ spirv 0: OpNop|OpString "unused"
Texture2D<float4> Colors;
SamplerState Linear;

float3 main(float2 uv : UV) : SV_Target {
  float4 color = Colors.Sample(Linear, uv);
  float gain = 2;
  float unused = sqrt(uv.x);
  float3 result = color.rgb * gain;
  gain = sin(uv.y);
  return result;
}
