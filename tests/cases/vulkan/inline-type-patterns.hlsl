// A specialisation can take a SPIR-V type apart.
//@ only: spirv
//@ out u0 uint: 32 0
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
template <typename T> struct Width { static const uint value = 0; };
template <uint Size, uint N, typename Sign> struct Width<vk::SpirvType<21, Size, Size, Word<N>, Sign> > {
  static const uint value = N;
};
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Width<vk::SpirvType<21, 4, 4, Word<32>, Word<0> > >::value;
  Out[1] = Width<uint>::value;
}
