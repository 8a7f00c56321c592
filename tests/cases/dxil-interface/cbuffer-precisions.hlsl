// A block's members of minimum precision share no row with others, but a struct's do.
//@ only: dxil
//@ args: -T ps_6_0
//@ dxil: low; +; Offset: +16
//@ dxil: high; +; Offset: +32
//@ dxil: inner; +; Offset: +52
//@ dxil: float1 single; +; Offset: +56
struct Mixed { float outer; min16float inner; };
cbuffer Block { float first; min16float low; uint high; Mixed mixed; float1 single; }

float main() : SV_Target { return high; }
