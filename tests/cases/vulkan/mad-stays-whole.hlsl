//@ only: spirv
//@ args: -T vs_6_0
//@ spirv 1: NoContraction
float4 main(float4 p : P) : SV_Position { return mad(p, p.w, p.x) + p; }
