// What only some stages have, or a stage has only once.
//@ only: spirv
//@ args: -T lib_6_5 -fspv-target-env=vulkan1.2
struct Sphere { float3 normal; };
struct Voxel { uint face; };
[[vk::shader_record_ext]] ConstantBuffer<Voxel> Record;

[shader("intersection")]
void twoAttributes() {
  Sphere sphere = { -ObjectRayDirection() };
  ReportHit(2, Record.face, sphere);
  Voxel voxel = { PrimitiveIndex() };
  ReportHit(3, 1, voxel); //@ error: attributes of one type
}

[shader("vertex")]
uint record() : FACE {
  return Record.face; //@ error: only a ray-tracing shader
}

[shader("pixel")] [[vk::depth_unchanged]]
float twoDepths() : SV_DepthLessEqual { return 0; } //@ error: both of the execution modes
