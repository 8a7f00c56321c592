// Marches through a field of distances, to a floor with rows of rounded boxes and a ball, and then towards the sun.

RWTexture2D<float4> Out : register(u1);

static const float3 SUN = float3(0.48, 0.8, -0.36);
static const float FAR = 30;

float box(float3 p, float3 size) {
  float3 q = abs(p) - size;
  return length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
}

float blend(float a, float b, float width) {
  float share = saturate(0.5 + 0.5 * (b - a) / width);
  return lerp(b, a, share) - width * share * (1 - share);
}

float scene(float3 p) {
  float3 cell = float3(frac(p.x / 3) * 3 - 1.5, p.y - 0.4, frac(p.z / 3) * 3 - 1.5);
  float ball = length(p - float3(0, 1, 0)) - 1;
  return min(blend(p.y, ball, 0.4), box(cell, 0.3) - 0.1);
}

float3 normal(float3 p) {
  float2 e = float2(0.01, 0);
  return normalize(float3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float march(float3 origin, float3 direction) {
  float t = 0;
  for (int i = 0; i < 96 && t < FAR; i++) {
    float room = scene(origin + t * direction);
    if (room < 0.002) break;
    t += room;
  }
  return t;
}

float sunlight(float3 p) {
  float light = 1, t = 0.05;
  for (int i = 0; i < 24 && light > 0.01; i++) {
    float room = scene(p + t * SUN);
    light = min(light, 8 * room / t);
    t += clamp(room, 0.05, 0.5);
  }
  return saturate(light);
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  float2 size;
  Out.GetDimensions(size.x, size.y);
  float2 uv = (pixel + 0.5) / size * 2 - 1;
  float3 eye = float3(0.3, 2.5, -5), direction = normalize(float3(uv.x, -uv.y - 0.5, 1.5));
  float3 colour = float3(0.5, 0.7, 0.9);
  float t = march(eye, direction);
  if (t < FAR) {
    float3 p = eye + t * direction;
    float3 lit = float3(0.9, 0.8, 0.7) * (0.1 + saturate(dot(normal(p), SUN)) * sunlight(p));
    colour = lerp(colour, lit, exp(-0.05 * t));
  }
  Out[pixel] = float4(pow(colour, 1 / 2.2), 1);
}
