/* What the passes of a small renderer share. */
#ifndef SCENE_HLSLI
#define SCENE_HLSLI

#define JOIN(a, b) a##b
#define SLOT(kind, number) register(JOIN(kind, number))
#ifdef __spirv__
#define FLIP_Y(v) float3((v).x, -(v).y, (v).z)
#else
#define FLIP_Y(v) (v)
#endif

typedef float4 Plane;
enum class Kind : uint { Point, Spot, Sun };
enum LightFlags { CASTS_SHADOW = 1 << 2, IS_BAKED = 1 << 3 };

struct Camera {
  float4x4 clipToView;
  row_major float4x4 viewToShadow;
  float2 pixelSize;
};

cbuffer Frame : SLOT(b, 0) {
  Camera camera;
  float time;
};

template <typename T> T square(T x) { return x * x; }

inline float3 project(in float4x4 transform, float3 position, float w = 1) {
  float4 projected = mul(transform, float4(FLIP_Y(position), w));
  return projected.xyz * rcp(projected.w);
}

float2 unpackHalves(uint bits) { return f16tof32(uint2(bits & 0xffff, bits >> 16)); }
float3 unpackColor(uint bits) { return (bits.xxx >> uint3(0, 8, 16) & 255) / 255.0; }
float3 unpackColor(uint2 bits) { return float3(unpackHalves(bits.x), unpackHalves(bits.y).x); }

float3 decodeNormal(uint bits) {
  float3 normal = unpackHalves(bits).xyy;
  normal.z = 1 - abs(normal.x) - abs(normal.y);
  normal.xy += select(normal.xy >= 0, -1.0, 1.0) * clamp(-normal.z, 0, 1);
  return normalize(normal);
}

struct Light {
  float3 position;
  float range;
  uint2 color;
  uint direction, bits;

  Kind kind() { return (Kind)(bits & 3); }
  bool has(uint flag) { return (bits & flag) != 0; }
  uint layer() { return bits >> 16u; }
};

namespace geometry {
void through(float3 a, float3 b, out Plane plane) { plane = float4(normalize(cross(a, b)), 0); }

struct Frustum {
  Plane planes[6];

  void fit(uint2 corner, uint size, float near, float far) {
    float3 rays[4];
    for (uint i = 0; i < 4; i++)
      rays[i] = project(camera.clipToView, float3((corner + size * (uint2(i ^ i >> 1, i >> 1) % 2)) * camera.pixelSize, 1));
    [unroll] for (uint side = 0; side < 4; side++) through(rays[side], rays[(side + 1) % 4], planes[side]);
    planes[4] = Plane(0, 0, 1, -near);
    planes[5] = Plane(0, 0, -1, far);
  }

  bool touches(float3 center, float radius) {
    int i = 0;
    do {
      if (dot(planes[i], float4(center, 1)) < -radius) return false;
    } while (++i < 6);
    return true;
  }
};
}  // namespace geometry

#endif
