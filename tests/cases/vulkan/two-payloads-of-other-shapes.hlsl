//@ only: spirv
//@ args: -T as_6_5
struct Empty {};
struct Full { uint x, y; };
groupshared Empty empty;
groupshared Full full;
cbuffer Settings { bool has_data; };

[numthreads(1, 1, 1)]
void main() {
  if (has_data) DispatchMesh(1, 1, 1, full);
  DispatchMesh(1, 1, 1, empty); //@ error: has one payload
}
