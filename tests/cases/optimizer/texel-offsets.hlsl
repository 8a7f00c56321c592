// A loop is unrolled unasked when a texel offset must be a constant.
//@ args: -T ps_6_0 -Od
//@ dxil 9: call .*sampleLevel
//@ spirv 9: OpImageSampleExplicitLod
Texture2D Image;
SamplerState Sampler;

float4 main(float2 uv : UV) : SV_Target {
  float4 sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++) sum += Image.SampleLevel(Sampler, uv, 0, int2(x, y));
  return sum;
}
