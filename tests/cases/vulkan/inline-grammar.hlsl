//@ only: spirv
[[vk::ext_instruction(62)]] float store([[vk::ext_reference]] float to, float value);
[[vk::ext_instruction(127)]] void negate(float x);
[[vk::ext_instruction(129)]] float add(float x);
[[vk::ext_instruction(129)]] float add(float x, float y, float z);
[[vk::ext_instruction(81)]] float extract(float2 pair, uint index);
[[vk::ext_instruction(31, "GLSL.std.450")]] float root([[vk::ext_literal]] uint x);
[[vk::ext_instruction(900, "GLSL.std.450")]] float unknown();
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { //@ error: SignedZeroInfNanPreserve takes more operands
  vk::ext_execution_mode(4461);
  float local;
  store(local, 1); //@ error: OpStore has no value
  negate(1); //@ error: OpFNegate has a result
  Out[0] = add(1); //@ error: OpFAdd takes more operands
  Out[1] = add(1, 2, 3); //@ error: OpFAdd has no operand 3
  Out[2] = extract(float2(1, 2), 1); //@ error: OpCompositeExtract takes a literal as operand 2
  Out[3] = root(4); //@ error: Sqrt takes an id as operand 1
  Out[4] = unknown(); //@ error: has no instruction 900
}
