// The lines that Vulkan's debuggers step through change no value.
//@ only: spirv
//@ args: -T cs_6_0 -fspv-debug=vulkan-with-source
//@ spirv 0: \nOpLine
//@ spirv 1: = OpExtInst %void %\w+ DebugCompilationUnit
//@ spirv 1: = OpExtInst %void %\w+ DebugFunctionDefinition %\w+ %main
//@ spirv: DebugSource %\w+ %\w+
//@ spirv: DebugLine %\w+ %uint_16 %uint_16 .*\n.* OpIMul
//@ in u0 uint: 4
//@ out u0 uint: 24
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)] void main() {
  uint product = 1;
  for (uint factor = Out[0]; factor > 1; factor--)
    product *= factor;
  Out[0] = product;
}
