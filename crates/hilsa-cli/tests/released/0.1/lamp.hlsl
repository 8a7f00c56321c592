struct Lamp { float3 color; row_major float2x3 basis; };
cbuffer Frame : register(b2, space1) { float time; Lamp lamps[2]; };
Texture2D<float2> layers[3] : register(t4);
RWStructuredBuffer<float3> trail : register(u8);
[[vk::constant_id(7)]] const int steps = 5;
struct Push { uint layer; };
[[vk::push_constant]] Push push;

float4 shade(float4 at : SV_Position, float fade : FADE) : SV_Target {
  trail[trail.IncrementCounter()] = lamps[steps & 1].color * time;
  return layers[push.layer][at.xy].xyxy * fade * (GAIN); // The last line.
}
