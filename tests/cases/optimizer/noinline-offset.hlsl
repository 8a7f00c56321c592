// A `[noinline]` function is inlined if only its caller knows a texel offset.
//@ args: -T ps_6_0
//@ dxil 0: noinline
//@ spirv 0: OpFunctionCall
Texture2D<float> Image;
SamplerState Linear;

[noinline] float shifted(float2 at, int x) { return Image.Sample(Linear, at, int2(x, 0)); }

float4 main(float2 at : AT) : SV_Target { return shifted(at, 1) + shifted(at, -2); }
