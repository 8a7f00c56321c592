// A payload that is no whole groupshared variable is copied by the first thread, once all have written it.
//@ only: spirv
//@ args: -T lib_6_5 -fspv-target-env=vulkan1.3
//@ spirv 2: OpControlBarrier[^\n]*\n[^\n]*OpLoad[^\n]*\n[^\n]*(OpBitcast[^\n]*\n[^\n]*)?OpIEqual
//@ spirv 1: OpVariable %\S+ TaskPayloadWorkgroupEXT
struct Payload { uint ids[4]; };
struct Shared { uint count; Payload payload; };
groupshared Shared Group;

[shader("amplification")] [numthreads(4, 1, 1)]
void member(uint lane : SV_GroupIndex) {
  Group.payload.ids[lane] = lane;
  DispatchMesh(4, 1, 1, Group.payload);
}

[shader("amplification")] [numthreads(4, 1, 1)]
void local(int lane : SV_GroupIndex) {
  Payload payload = { lane, 1, 2, 3 };
  DispatchMesh(4, 1, 1, payload);
}
