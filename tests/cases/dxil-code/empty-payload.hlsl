//@ args: -T as_6_5
//@ only: dxil
struct Nothing {};

[numthreads(1, 1, 1)]
void main() {
  Nothing payload;
  DispatchMesh(1, 1, 1, payload); //@ error: at least 4 bytes
}
