//@ args: -T ps_6_0
//@ only: spirv
//@ spirv: BuiltIn SampleMask
//@ spirv 0: Flat
[[vk::ext_builtin_output(20)]] static int Coverage[1];

void main() {
  Coverage[0] = 5;
}
