//@ args: -T lib_6_9
//@ only: dxil
//@ dxil: hitObject_TraceRay.struct.Payload\(i32 262,
//@ dxil: hitObject_MakeMiss\(i32 265,
//@ dxil: phi %dx.types.HitObject|select i1 .*, %dx.types.HitObject
//@ dxil: maybeReorderThread\(i32 268, %dx.types.HitObject %\S+, i32 5, i32 3\)
//@ dxil: hitObject_SetShaderTableIndex\(i32 287,
//@ dxil: hitObject_Invoke.struct.Payload\(i32 267,
//@ dxil: hitObject_Attributes.\S+\(i32 289,
//@ dxil: barrierByMemoryType\(i32 244, i32 1, i32 8\)
//@ dxil: i32 4, i1 true\}
struct [raypayload] Payload { float3 color : read(caller, closesthit, miss) : write(caller, closesthit, miss); };
RaytracingAccelerationStructure scene;
reordercoherent RWBuffer<float> results;

[shader("raygeneration")]
void main() {
  RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 100};
  Payload payload = {float3(0, 0, 0)};
  dx::HitObject hit = dx::HitObject::TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
  if (hit.IsNop()) hit = dx::HitObject::MakeMiss(RAY_FLAG_NONE, 1, ray);
  results[0] = hit.GetRayTCurrent();
  Barrier(UAV_MEMORY, REORDER_SCOPE);
  dx::MaybeReorderThread(hit, 5, 3);
  hit.SetShaderTableIndex(2);
  hit.Invoke(hit, payload);
  BuiltInTriangleIntersectionAttributes attributes;
  hit.GetAttributes(attributes);
  results[1] = payload.color.x + attributes.barycentrics.y + hit.GetObjectToWorld4x3()[3].x;
}
