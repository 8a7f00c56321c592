// A library with all six ray-tracing stages: striped unit spheres under a sky.
//@ args: -T lib_6_3 -fspv-target-env=vulkan1.2

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u1);

struct Light {
  float3 color;
};

struct Surface {
  float3 normal;
};

[shader("raygeneration")]
void generate() {
  float2 screen = (DispatchRaysIndex().xy + 0.5) / DispatchRaysDimensions().xy * 2 - 1;
  RayDesc ray = {float3(0, 0, -4), 0.01, normalize(float3(screen, 1)), 100};
  Light light = {0, 0, 0};
  TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, light);
  image[DispatchRaysIndex().xy] = float4(light.color, 1);
}

[shader("intersection")]
void intersectSphere() {
  float3 origin = ObjectRayOrigin(), direction = ObjectRayDirection();
  float a = dot(direction, direction), b = dot(origin, direction);
  float discriminant = b * b - a * (dot(origin, origin) - 1);
  if (discriminant >= 0) {
    float t = (-b - sqrt(discriminant)) / a;
    Surface surface = {origin + t * direction};
    ReportHit(t, 0, surface);
  }
}

[shader("anyhit")]
void cutStripes(inout Light light, Surface surface) {
  if (frac(surface.normal.y * 4) < 0.25)
    IgnoreHit();
}

[shader("closesthit")]
void shade(inout Light light, Surface surface) {
  Light material = {saturate(surface.normal.yyy)};
  CallShader(InstanceID(), material);
  light = material;
}

[shader("callable")]
void tintRed(inout Light material) {
  material.color *= float3(1, 0.2, 0.2);
}

[shader("miss")]
void sky(inout Light light) {
  light.color = lerp(1, float3(0.4, 0.6, 1), saturate(WorldRayDirection().y));
}
