//@ args: -T ps_6_0 -Wextra -fspv-target-env=vulkan1.1
Texture2D Image;
SamplerState Linear;
float Limit;

float4 Read(float2 uv) {
  return Image.Sample(Linear, uv * 7); //@ warning: takes a derivative
}

float4 main(float2 uv : UV, nointerpolation float layer : LAYER, uint kind : KIND) : SV_Target {
  float4 color = Image.Sample(Linear, uv);
  if (color.a < Limit) discard;
  if (Limit > 0) color += Image.Sample(Linear, uv * 2);
  if (layer > 0 && kind == 1) color += Image.Sample(Linear, uv * 3);
  if (WaveActiveAnyTrue(color.r > 0)) color += Image.Sample(Linear, uv * 4);
  if (color.g > 0) color += Image.SampleLevel(Linear, uv, 0) + Image.Sample(Linear, Limit);
  if (color.b > 0) color += Read(uv);
  for (float t = 0; t < color.r; t++) color.g += ddx(uv.x * t); //@ warning: takes a derivative
  if (uv.x > 1) return color;
  return Image.CalculateLevelOfDetail(Linear, uv); //@ warning: takes a derivative
}
