// The struct of a buffer that nothing names is never lowered, but the buffer takes its binding all the same.
//@ ir 0: Unused
//@ spirv: OpDecorate %Out Binding 3
//@ dxil: Out +UAV +struct +r/w +U0 +u0
struct Unused { float4 color; };
struct Used { uint count; };

ConstantBuffer<Unused> Frame;
StructuredBuffer<Unused> Lights[4];
RWStructuredBuffer<Unused> Particles;
RWStructuredBuffer<Used> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0].count = 1;
}
