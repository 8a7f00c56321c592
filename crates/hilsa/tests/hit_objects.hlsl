RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;
struct [raypayload] Payload { float value : read(caller, closesthit) : write(caller, closesthit); };
struct Attributes { float2 place; bool is_inside; };
uint bounces;

[shader("raygeneration")]
void main() {
  Payload payload = {0};
  RayDesc ray = {results[0], results[1]};
  dx::HitObject hit;
  [loop] for (uint bounce = 0; bounce < bounces; bounce++) {
    ray.TMax = hit.GetRayTCurrent();
    if (payload.value > 1) hit = dx::HitObject::MakeMiss(0, 2, ray);
    else hit = dx::HitObject::TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    if (hit.IsMiss()) hit.SetShaderTableIndex(hit.GetShaderTableIndex() + 1);
    dx::MaybeReorderThread(hit, hit.LoadLocalRootTableConstant(8), 4);
    dx::HitObject::Invoke(hit, payload);
  }
  dx::MaybeReorderThread(bounces, 2);
  Attributes attributes;
  hit.GetAttributes(attributes);
  results[0] = float4(attributes.place, attributes.is_inside, hit.IsNop());
  results[1] = float4(hit.GetInstanceID(), hit.GetInstanceIndex(), hit.GetGeometryIndex(), hit.GetPrimitiveIndex());
  results[2] = float4(hit.GetObjectRayOrigin() + hit.GetObjectRayDirection(), hit.GetRayTMin());
  results[3] = hit.GetObjectToWorld3x4()[1] + hit.GetWorldToObject4x3()[3].xyzz + hit.GetHitKind() + hit.GetRayFlags();
}
