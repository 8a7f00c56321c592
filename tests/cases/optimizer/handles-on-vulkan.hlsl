// Vulkan takes any choice. Where lanes may choose differently, a sample with derivatives reads every texture.
//@ args: -T ps_6_5 -fspv-target-env=vulkan1.2
//@ only: spirv
//@ spirv 2: OpImageSampleImplicitLod
//@ spirv 3: OpRayQueryProceedKHR
//@ spirv: OpImageSampleImplicitLod.*\n(?:.*(?:OpLoad|OpSampledImage).*\n)*.*OpImageSampleImplicitLod
Texture2D First, Second;
SamplerState Filter;
RaytracingAccelerationStructure Scene;

float4 main(float2 uv : UV, nointerpolation uint kind : KIND) : SV_Target {
  Texture2D pair[2] = { First, Second };
  RayQuery<RAY_FLAG_NONE> queries[3];
  queries[kind].TraceRayInline(Scene, 0, 255, (RayDesc)1);
  return queries[kind].Proceed() + pair[kind].Sample(Filter, uv);
}
