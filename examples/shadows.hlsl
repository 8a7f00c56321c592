// A pixel shader that asks, with an inline ray query, whether it can see the sun.
//@ args: -T ps_6_5 -E main -fspv-target-env=vulkan1.2

cbuffer Sun : register(b0) {
  float3 towardsSun;
};

RaytracingAccelerationStructure scene : register(t1);

float4 main(float3 position : POSITION, float3 normal : NORMAL) : SV_Target {
  RayDesc ray = {position, 0.01, towardsSun, 1000};
  RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
  query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
  query.Proceed();
  bool isLit = query.CommittedStatus() == COMMITTED_NOTHING;
  return isLit ? saturate(dot(normalize(normal), towardsSun)) : 0;
}
