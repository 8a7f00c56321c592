// The validator wants at least four bytes declared, whatever the payload holds.
//@ only: dxil
//@ args: -T as_6_5
//@ dxil: = !\{![0-9]+, i32 4\}
struct Nothing {};
groupshared Nothing Payload;

[numthreads(1, 1, 1)]
void main() { DispatchMesh(1, 1, 1, Payload); }
