//@ only: spirv
//@ spirv: OpConvertUToPtr
//@ spirv: OpConvertPtrToU
//@ spirv: OpBitcast %_ptr_PhysicalStorageBuffer_uint
typedef vk::BufferPointer<uint> Pointer;
struct Pair { uint tag; Pointer pointer; };
[[vk::ext_instruction(124)]] Pointer from_words(uint2 words);
RWStructuredBuffer<uint64_t> numbers;
static Pair unset;

[numthreads(1, 1, 1)]
void main() {
  Pointer pointer = Pointer(numbers[0] + 4);
  Pair pair = { 1, pointer };
  numbers[1] = (uint64_t)pair.pointer + (uint64_t)unset.pointer;
  from_words(uint2(16, 0)).Get() = pointer.Get();
}
