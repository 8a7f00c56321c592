// A pixel shader: a textured surface under point lights.
//@ args: -T ps_6_0 -E main

#define MOST_LIGHTS 8

struct Light {
  float3 position;
  float range;
  float3 color;
};

cbuffer Frame : register(b0) {
  float3 eye;
  uint lightCount;
  float3 ambient;
  float shininess;
  Light lights[MOST_LIGHTS];
};

Texture2D<float4> albedoMap : register(t1);
SamplerState linearSampler : register(s2);

struct Surface {
  float4 screen : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

float3 shade(Light light, Surface surface, float3 albedo) {
  float3 toLight = light.position - surface.position;
  float falloff = saturate(1 - length(toLight) / light.range);
  float3 normal = normalize(surface.normal);
  float3 direction = normalize(toLight);
  float3 halfway = normalize(direction + normalize(eye - surface.position));
  float diffuse = saturate(dot(normal, direction));
  float specular = pow(saturate(dot(normal, halfway)), shininess);
  return light.color * falloff * falloff * (albedo * diffuse + specular);
}

float4 main(Surface surface) : SV_Target {
  float4 albedo = albedoMap.Sample(linearSampler, surface.uv);
  clip(albedo.a - 0.5);
  float3 color = ambient * albedo.rgb;
  for (uint i = 0; i < min(lightCount, MOST_LIGHTS); i++)
    color += shade(lights[i], surface, albedo.rgb);
  return float4(color, albedo.a);
}
