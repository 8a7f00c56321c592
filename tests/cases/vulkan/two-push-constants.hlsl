//@ only: spirv
struct Block { float value; };
[[vk::push_constant]] Block first;
[[vk::push_constant]] //@ error: only one block of push constants
Block second;

[numthreads(1, 1, 1)]
void main() {}
