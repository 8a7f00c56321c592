// A geometry shader: each point becomes a square that faces the camera.
//@ args: -T gs_6_0 -E main

cbuffer Camera : register(b0) {
  float4x4 viewProjection;
  float3 right;
  float3 up;
};

struct Particle {
  float3 position : POSITION;
  float size : SIZE;
};

struct Corner {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};

[maxvertexcount(4)]
void main(point Particle particle[1], inout TriangleStream<Corner> strip) {
  for (uint index = 0; index < 4; ++index) {
    Corner corner;
    corner.uv = float2(index & 1, index >> 1);
    float2 offset = (corner.uv - 0.5) * particle[0].size;
    corner.position = mul(viewProjection, float4(particle[0].position + offset.x * right + offset.y * up, 1));
    strip.Append(corner);
  }
}
