// An amplification shader that culls meshlets, and a mesh shader that draws those that are left.
//@ args: -T as_6_5 -E cull -fspv-target-env=vulkan1.3
//@ args: -T ms_6_5 -E draw -fspv-target-env=vulkan1.3

#define GROUP_SIZE 32
#define MOST_OUTPUTS 64

cbuffer Camera : register(b0) {
  float4x4 viewProjection;
  float4 nearPlane;
  uint meshletCount;
};

struct Meshlet {
  float4 boundingSphere;
  uint firstVertex, vertexCount, firstTriangle, triangleCount;
};

StructuredBuffer<Meshlet> meshlets : register(t1);
StructuredBuffer<float3> positions : register(t2);
StructuredBuffer<uint3> triangles : register(t3);

struct Visible {
  uint meshlets[GROUP_SIZE];
};

groupshared Visible kept;
groupshared uint keptCount;

[numthreads(GROUP_SIZE, 1, 1)]
void cull(uint meshlet : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  if (thread == 0)
    keptCount = 0;
  GroupMemoryBarrierWithGroupSync();
  if (meshlet < meshletCount) {
    float4 sphere = meshlets[meshlet].boundingSphere;
    if (dot(nearPlane, float4(sphere.xyz, 1)) > -sphere.w) {
      uint slot;
      InterlockedAdd(keptCount, 1, slot);
      kept.meshlets[slot] = meshlet;
    }
  }
  GroupMemoryBarrierWithGroupSync();
  DispatchMesh(keptCount, 1, 1, kept);
}

struct Vertex {
  float4 position : SV_Position;
};

struct Face {
  uint meshlet : MESHLET;
};

[numthreads(MOST_OUTPUTS, 1, 1)]
[outputtopology("triangle")]
void draw(uint group : SV_GroupID, uint thread : SV_GroupIndex, in payload Visible visible,
          out vertices Vertex corners[MOST_OUTPUTS], out indices uint3 links[MOST_OUTPUTS],
          out primitives Face faces[MOST_OUTPUTS]) {
  Meshlet meshlet = meshlets[visible.meshlets[group]];
  SetMeshOutputCounts(meshlet.vertexCount, meshlet.triangleCount);
  if (thread < meshlet.vertexCount)
    corners[thread].position = mul(viewProjection, float4(positions[meshlet.firstVertex + thread], 1));
  if (thread < meshlet.triangleCount) {
    links[thread] = triangles[meshlet.firstTriangle + thread];
    faces[thread].meshlet = visible.meshlets[group];
  }
}
