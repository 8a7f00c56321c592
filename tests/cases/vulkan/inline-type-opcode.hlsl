//@ only: spirv
typedef vk::SpirvType<64, 4, 4> NoType;
[[vk::ext_instruction(1)]] NoType undefined();

[numthreads(1, 1, 1)]
void main() {
  undefined(); //@ error: no known type
}
