// The validator writes the library's tables again, and compares them with ours.
//@ only: dxil
//@ args: -T lib_6_3
//@ args: -T lib_6_8 -disable-payload-qualifiers
//@ dxil: GlobalRootSignature everywhere
//@ dxil: HitGroup spheres = \{ HitGroupType = ProceduralPrimitive, Anyhit = "", Closesthit = "hit"
//@ dxil: SubobjectToExportsAssociation link = \{ "own", \{ "hit", "spheres" \}
//@ dxil: RaytracingPipelineConfig depth = \{ MaxTraceRecursionDepth = 2 \}
GlobalRootSignature everywhere = {"UAV(u0)"};
LocalRootSignature own = {"RootConstants(num32BitConstants = 1, b0)"};
ProceduralPrimitiveHitGroup spheres = {"", "hit", "sphere"};
SubobjectToExportsAssociation link = {"own", "hit;spheres"};
RaytracingShaderConfig sizes = {16, 8};
RaytracingPipelineConfig depth = {2};

struct Payload { float4 color; };
RWStructuredBuffer<float4> image : register(u0);
float gain;
float imported(float x);

export float scaled(float x) { return imported(x) * gain; }

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.color = image[PrimitiveIndex()] * scaled(attributes.barycentrics.x);
}

[shader("compute")] [numthreads(8, 1, 1)]
void clear(uint i : SV_DispatchThreadID) { image[i] = WaveGetLaneIndex(); }
