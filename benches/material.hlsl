// A forward-shaded material with ten switches, as an engine would compile in all 1,024 permutations.
//@ args: -T ps_6_0 -E main -DNORMAL_MAP=1 -DPARALLAX=1 -DSHADOWS=1 -DCLEAR_COAT=1 -DDECALS=1 -DFOG=1
//@ args: -T ps_6_0 -E main

#include "shading.hlsli"

struct Pixel {
  float4 screen : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD;
  float4 color : COLOR;
};

float4 main(Pixel pixel, bool isFront : SV_IsFrontFace) : SV_Target {
  float3 view = normalize(eye - pixel.position);
  float3 normal = normalize(pixel.normal);
#if TWO_SIDED
  normal = isFront ? normal : -normal;
#endif
  float3x3 basis = float3x3(pixel.tangent.xyz, cross(normal, pixel.tangent.xyz) * pixel.tangent.w, normal);
  float2 uv = pixel.uv;
#if PARALLAX
  uv = marchHeights(uv, mul(basis, view));
#endif
  float4 albedo = maps[ALBEDO].Sample(wrap, uv);
#if VERTEX_COLOR
  albedo *= pixel.color;
#endif
#if CUTOUT
  clip(albedo.a - 0.5);
#endif
#if NORMAL_MAP
  normal = normalize(mul(unpackNormal(maps[NORMALS].Sample(wrap, uv).xy), basis));
#endif
#if DECALS
  for (uint d = 0; d < decalCount; d++)
    applyDecal(decals[d], pixel.position, albedo.rgb);
#endif
  float2 finish = maps[FINISH].Sample(wrap, uv).xy;
  Surface surface = {pixel.position, normal, view, albedo.rgb, finish.x, finish.y};

  float3 color = surface.ambient();
  for (uint i = 0; i < lightCount; i++) {
    Light light = lights[i];
    float3 reflected = surface.reflect(light);
#if CLEAR_COAT
    Surface coat = {pixel.position, normalize(pixel.normal), view, 0.0.xxx, 0.1, 0};
    reflected += coat.reflect(light);
#endif
#if SHADOWS
    [branch] if (light.shadowSlice >= 0)
      reflected *= softShadow(light, pixel.position);
#endif
    color += reflected;
  }
#if EMISSIVE
  color += maps[EMISSION].Sample(wrap, uv).rgb;
#endif
#if FOG
  color = lerp(fogColor, color, exp(-fogDensity * distance(eye, pixel.position)));
#endif
  return float4(toneMap(color), albedo.a);
}
