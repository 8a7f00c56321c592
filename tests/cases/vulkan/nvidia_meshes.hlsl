// Before SPIR-V 1.4, mesh stages use SPV_NV_mesh_shader.
//@ only: spirv
//@ args: -T ms_6_5 -E mesh
//@ args: -T as_6_5 -E amplify
//@ spirv: SPV_NV_mesh_shader
//@ spirv: _var_position Offset 16\n
//@ spirv: BuiltIn (Primitive|Task)CountNV
struct Payload {
  uint first[3];
  float4 position;
};
struct Vertex {
  float4 position : SV_Position;
};
groupshared Payload sent;

[numthreads(1, 1, 1)]
void amplify() {
  sent = (Payload)1;
  DispatchMesh(2, 3, 1, sent);
}

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Payload given, out vertices Vertex vertices_[3], out indices uint3 indices_[3]) {
  SetMeshOutputCounts(3, 3);
  vertices_[id].position = given.position;
  indices_[id] = given.first[id] + uint3(0, 1, 2);
}
