// A compute shader in an engine's style: it sorts lights into screen tiles, and shades each pixel with its tile's.
//@ args: -T cs_6_0 -E main -fspv-target-env=vulkan1.1 -rootsig-define TILES_SIGNATURE

#include "scene.hlsli"

#define TILES_SIGNATURE                                                                         \
  "CBV(b0), RootConstants(num32BitConstants = 4, b1), DescriptorTable(SRV(t2, numDescriptors = 4)), " \
  "DescriptorTable(UAV(u6, numDescriptors = 2)), StaticSampler(s8, filter = FILTER_MIN_MAG_MIP_LINEAR)"

#if !defined(TILE) || TILE < 8
#undef TILE
#define TILE 16
#endif
#define MOST_LIGHTS 256

struct Pass {
  uint2 size;
  uint lightCount;
  uint flags;
};

ConstantBuffer<Pass> pass_ : register(b1);
Texture2D<float> depths : register(t2);
Texture2D<uint4> surfaces : register(t3);
Texture2DArray shadowMaps : register(t4);
ByteAddressBuffer lights : register(t5);
RWTexture2D<float4> colors : register(u6);
RWStructuredBuffer<uint> counts : register(u7);
SamplerState smooth : register(s8);

groupshared uint nearest, farthest, listLength;
groupshared uint list[MOST_LIGHTS];

static const float2 TAPS[4] = {{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}};
static float4 ambient = 0.03;

float visibility(Light light, float3 position) {
  if (!light.has(CASTS_SHADOW)) return 1.0f;
  float3 projected = project(camera.viewToShadow, position), size;
  shadowMaps.GetDimensions(size.x, size.y, size.z);
  float lit = 0;
  [unroll] for (int tap = 0; tap < 4; ++tap) {
    float3 uv = float3(projected.xy + TAPS[tap] / size.xy, light.layer());
    lit += shadowMaps.SampleLevel(smooth, uv, 0).r > projected.z ? 0.25 : 0.0;
  }
  return lit;
}

void shade(Light light, float3 position, float3 normal, inout float3 color) {
  float3 toLight = light.position - position;
  float strength = saturate(1 - dot(toLight, toLight) / square(light.range));
  switch (light.kind()) {
    case Kind::Spot:
      strength *= smoothstep(0.8, 0.9, dot(-normalize(toLight), decodeNormal(light.direction)));
      break;
    case Kind::Sun:
      strength = 1;
      toLight = decodeNormal(light.direction);
      break;
    default:
      break;
  }
  [branch] if (strength > 0)
    color += unpackColor(light.color) * strength * max(0, dot(normal, normalize(toLight))) * visibility(light, position);
}

[numthreads(TILE, TILE, 1)]
void main(uint3 pixel : SV_DispatchThreadID, uint2 tile : SV_GroupID, uint thread : SV_GroupIndex) {
  if (thread == 0) {
    nearest = 0x7f7fffffu;
    farthest = listLength = 0;
  }
  GroupMemoryBarrierWithGroupSync();

  const float depth = depths.Load(int3(pixel.xy, 0));
  const float3 position = project(camera.clipToView, float3(pixel.xy / (float2)pass_.size * 2 - 1, depth));
  InterlockedMin(nearest, WaveActiveMin(asuint(position.z)));
  InterlockedMax(farthest, WaveActiveMax(asuint(position.z)));
  GroupMemoryBarrierWithGroupSync();

  geometry::Frustum frustum = (geometry::Frustum)0;
  frustum.fit(tile * TILE, TILE, asfloat(nearest), asfloat(farthest));
  for (uint index = thread; index < pass_.lightCount; index += TILE * TILE) {
    Light light = lights.Load<Light>(index * sizeof(Light));
    if (light.kind() != Kind::Sun && !frustum.touches(light.position, light.range)) continue;
    uint slot;
    InterlockedAdd(listLength, 1, slot);
    if (slot >= MOST_LIGHTS) break;
    list[slot] = index;
  }
  GroupMemoryBarrierWithGroupSync();
  if (any(pixel.xy >= pass_.size)) return;

  uint4 surface = surfaces[pixel.xy];
  // Engines' shaders seldom compile without a warning.
  float3 color = ambient; //@ warning: drops components
  uint left = min(listLength, MOST_LIGHTS);
  while (left-- > 0) shade(lights.Load<Light>(list[left] * sizeof(Light)), position, decodeNormal(surface.x), color);
  colors[pixel.xy] = float4(pow(abs(color * unpackColor(surface.y)), 1 / 2.2), 1);
  counts[tile.y * (pass_.size.x / TILE) + tile.x] = listLength;
}
