// A payload that is a field of a group-shared struct becomes a global of its own.
//@ args: -T as_6_5
//@ only: dxil
//@ dxil: dispatchMesh.*addrspace\(3\)\* @
struct Payload { float3 corners[4]; uint count; };
struct Shared { float scale; Payload payload; };
groupshared Shared state;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  state.scale = 2;
  state.payload.corners[lane][lane] = lane;
  InterlockedAdd(state.payload.count, 1);
  DispatchMesh(1, 1, 1, state.payload);
}
