//@ args: -T lib_6_9 -fspv-target-env=vulkan1.2
//@ only: spirv
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> numbers;
struct [raypayload] Payload { float value : read(caller) : write(caller); };

dx::HitObject trace(uint mask) {
  Payload payload = {0};
  return dx::HitObject::TraceRay(scene, 0, mask, 0, 0, 0, (RayDesc)0, payload);
}

[shader("raygeneration")]
void earlier_turn() {
  dx::HitObject hit = trace(1);
  [loop] for (uint turn = 0; turn < numbers[0]; turn++) {
    dx::HitObject next = trace(turn);
    numbers[1] += hit.IsHit();  //@ error: cannot copy a hit object
    hit = next;
  }
}

[shader("raygeneration")]
void changed_in_a_loop() {
  dx::HitObject first = trace(1);
  [loop] for (uint turn = 0; turn < numbers[0]; turn++) {
    dx::HitObject changed = first;
    changed.SetShaderTableIndex(turn);  //@ error: cannot copy a hit object
    dx::MaybeReorderThread(changed);
  }
}

[shader("raygeneration")]
void indexed() {
  dx::HitObject hits[2] = {trace(1), trace(2)};  //@ error: cannot copy a hit object
  dx::MaybeReorderThread(hits[numbers[0]]);
}

[shader("raygeneration")]
void from_a_query() {
  RayQuery<0> query;
  query.TraceRayInline(scene, 0, 1, (RayDesc)0);
  dx::MaybeReorderThread(dx::HitObject::FromRayQuery(query));  //@ error: Vulkan has no equivalent
}
