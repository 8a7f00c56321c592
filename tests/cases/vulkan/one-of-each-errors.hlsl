//@ only: spirv
//@ args: -T lib_6_5 -fspv-target-env=vulkan1.3
struct Batch { uint first; };
groupshared Batch Near, Far;

[shader("amplification")] [numthreads(1, 1, 1)]
void twoPayloads(uint group : SV_GroupID) {
  if (group < 4) DispatchMesh(8, 1, 1, Near);
  else DispatchMesh(1, 1, 1, Far); //@ error: has one payload
}

struct Vertex { float4 at : SV_Position; };

[shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]
void tooMany(out vertices Vertex vertices[3], out indices uint3 corners[1]) {
  SetMeshOutputCounts(4, 1); //@ error: room for only 3 vertices
}
