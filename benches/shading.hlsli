// The lighting library of material.hlsl.
#pragma once

static const float PI = 3.14159265;

enum Map { ALBEDO, NORMALS, FINISH, HEIGHT, EMISSION, DECAL, MAP_COUNT };

struct Light {
  float3 position;
  float range;
  float3 color;
  int shadowSlice;
  float4x4 toShadow;
};

struct Decal {
  float4x4 toBox;
  float4 tint;
};

cbuffer Frame : register(b0) {
  float3 eye;
  uint lightCount;
  float3 fogColor;
  float fogDensity;
  float4 harmonics[9];
  uint decalCount;
  float exposure;
};

StructuredBuffer<Light> lights : register(t1);
StructuredBuffer<Decal> decals : register(t2);
Texture2DArray<float> shadowMaps : register(t3);
TextureCube<float3> sky : register(t4);
SamplerState wrap : register(s5);
SamplerComparisonState closer : register(s6);
Texture2D maps[MAP_COUNT] : register(t7);

template <typename T> T square(T x) { return x * x; }

float3 unpackNormal(float2 packed) {
  float2 xy = 2 * packed - 1;
  return float3(xy, sqrt(saturate(1 - dot(xy, xy))));
}

struct Surface {
  float3 position, normal, view, albedo;
  float roughness, metal;

  float3 fresnel(float cosine) { return lerp(lerp(0.04, albedo, metal), 1, pow(1 - saturate(cosine), 5)); }

  float3 reflect(Light light) {
    float3 toLight = light.position - position;
    float falloff = square(saturate(1 - square(length(toLight) / light.range))) / dot(toLight, toLight);
    float3 direction = normalize(toLight), halfway = normalize(direction + view);
    float2 facing = saturate(float2(dot(normal, direction), dot(normal, view)));
    float spread = square(square(roughness));
    float facets = spread / (PI * square(square(dot(normal, halfway)) * (spread - 1) + 1));
    float2 hidden = facing.yx * sqrt(square(facing) * (1 - spread) + spread);
    float3 specular = fresnel(dot(view, halfway)) * facets * 0.5 / (hidden.x + hidden.y + 1e-5);
    return (albedo * (1 - metal) / PI + specular) * light.color * falloff * facing.x;
  }

  float3 ambient() {
    float3 n = normal;
    float terms[9] = {1, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3 * n.z * n.z - 1, n.x * n.z, n.x * n.x - n.y * n.y};
    float3 diffuse = 0;
    [unroll] for (int i = 0; i < 9; i++)
      diffuse += terms[i] * harmonics[i].rgb;
    float3 mirrored = sky.SampleLevel(wrap, 2 * dot(view, n) * n - view, 8 * roughness);
    return diffuse * albedo * (1 - metal) + mirrored * fresnel(dot(n, view));
  }
};

float softShadow(Light light, float3 position) {
  float4 projected = mul(light.toShadow, float4(position, 1));
  float3 place = projected.xyz / projected.w;
  float lit = 0;
  [unroll] for (int y = -2; y <= 2; y++)
    [unroll] for (int x = -2; x <= 2; x++)
      lit += shadowMaps.SampleCmpLevelZero(closer, float3(place.xy, light.shadowSlice), place.z, int2(x, y));
  return lit / 25;
}

float2 marchHeights(float2 uv, float3 ray) {
  float2 step = -0.002 * ray.xy / ray.z, dx = ddx(uv), dy = ddy(uv);
  for (float height = 1; height > 0; height -= 1.0 / 32) {
    if (maps[HEIGHT].SampleGrad(wrap, uv, dx, dy).r >= height)
      break;
    uv += step;
  }
  return uv;
}

void applyDecal(Decal decal, float3 position, inout float3 albedo) {
  float3 box = mul(decal.toBox, float4(position, 1)).xyz;
  if (any(abs(box) > 1))
    return;
  float4 paint = decal.tint * maps[DECAL].SampleLevel(wrap, 0.5 * box.xy + 0.5, 0);
  albedo = lerp(albedo, paint.rgb, paint.a * smoothstep(1, 0.8, abs(box.z)));
}

float3 toneMap(float3 color) {
  color *= exposure;
  return pow(color / (1 + color), 1 / 2.2);
}
