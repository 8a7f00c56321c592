//@ args: -T lib_6_5
//@ only: dxil
struct Payload { uint id; };
groupshared Payload Shared;

[shader("amplification")] [numthreads(1, 1, 1)]
void fromShared() { DispatchMesh(1, 1, 1, Shared); }

[shader("amplification")] [numthreads(1, 1, 1)]
void fromLocal() {
  Payload local = { 1 };
  DispatchMesh(1, 1, 1, local); //@ error: both a groupshared and a local payload
}
