//@ args: -T lib_6_3
//@ only: dxil
[shader("compute")] [numthreads(1, 1, 1)] [RootSignature("CBV(b0)")]
void First() {}

[shader("compute")] [numthreads(1, 1, 1)] [RootSignature("CBV(b0")] //@ error: expected
void Second() {}
