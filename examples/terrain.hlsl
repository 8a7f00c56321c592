// A hull shader and a domain shader: terrain that is divided more finely near the eye.
//@ args: -T hs_6_0 -E divide
//@ args: -T ds_6_0 -E displace

cbuffer Camera : register(b0) {
  float4x4 viewProjection;
  float3 eye;
  float detail;
};

Texture2D<float> heights : register(t1);
SamplerState smooth : register(s2);

struct Corner {
  float3 position : POSITION;
  float2 uv : TEXCOORD;
};

struct Factors {
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
};

Factors chooseFactors(InputPatch<Corner, 4> corners) {
  const uint2 ends[4] = {uint2(0, 2), uint2(0, 1), uint2(1, 3), uint2(2, 3)};
  Factors factors;
  [unroll] for (uint edge = 0; edge < 4; ++edge) {
    float3 middle = (corners[ends[edge].x].position + corners[ends[edge].y].position) / 2;
    factors.edges[edge] = clamp(detail / distance(middle, eye), 1, 64);
  }
  factors.inside[0] = max(factors.edges[1], factors.edges[3]);
  factors.inside[1] = max(factors.edges[0], factors.edges[2]);
  return factors;
}

[domain("quad")]
[partitioning("fractional_even")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("chooseFactors")]
Corner divide(InputPatch<Corner, 4> corners, uint index : SV_OutputControlPointID) {
  return corners[index];
}

template <typename T> T blend(T a, T b, T c, T d, float2 at) {
  return lerp(lerp(a, b, at.x), lerp(c, d, at.x), at.y);
}

[domain("quad")]
float4 displace(Factors factors, OutputPatch<Corner, 4> c, float2 at : SV_DomainLocation) : SV_Position {
  float3 position = blend(c[0].position, c[1].position, c[2].position, c[3].position, at);
  position.y += heights.SampleLevel(smooth, blend(c[0].uv, c[1].uv, c[2].uv, c[3].uv, at), 0);
  return mul(viewProjection, float4(position, 1));
}
