//@ only: spirv
//@ args: -T cs_6_0 -fvk-use-scalar-layout
//@ spirv: OpMemberDecorate %Outer 1 Offset 16
//@ spirv: ArrayStride 24
// As in C, nothing lies in the padding at the end of a struct.
struct Inner { double wide; float narrow; };
struct Outer { Inner inner; float after; };
RWStructuredBuffer<Outer> buffer;

[numthreads(1, 1, 1)]
void main() { buffer[0].after = 1; }
