//@ only: spirv
//@ spirv: OpTypeInt 8 0
//@ spirv: OpCapability Int8
//@ spirv: OpUConvert %uchar
//@ spirv: OpExecutionMode %main SignedZeroInfNanPreserve 32
typedef vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
                      vk::Literal<vk::integral_constant<bool, false> > > Byte;
[[vk::ext_capability(39), vk::ext_instruction(113)]] Byte narrow(uint wide);
[[vk::ext_instruction(113)]] uint widen(Byte byte_);
RWStructuredBuffer<uint> Numbers;

[[vk::ext_capability(4466), vk::ext_extension("SPV_KHR_float_controls")]]
[numthreads(1, 1, 1)]
void main() {
  vk::ext_execution_mode(4461, 32);
  Byte low = narrow(Numbers[0]);
  Numbers[0] = widen(low);
}
