//@ only: spirv
//@ spirv: OpExtInstImport "NonSemantic.DebugBreak"
//@ spirv: OpExtension "SPV_KHR_non_semantic_info"
[[vk::ext_instruction(1, "NonSemantic.DebugBreak")]] void debugBreak();

[numthreads(1, 1, 1)]
void main() { debugBreak(); }
