// A kept call would hide from a function that its index is non-uniform.
//@ args: -T ps_6_0
//@ dxil: createHandle\(.*i1 true\)
//@ spirv: NonUniform
Buffer<float> Tables[4];

[noinline] float first(uint which) { return Tables[which][0]; }

float main(nointerpolation uint which : WHICH) : SV_Target { return first(NonUniformResourceIndex(which)); }
