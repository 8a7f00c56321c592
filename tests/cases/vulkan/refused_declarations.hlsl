//@ only: spirv
//@ args: -T ps_6_2 -enable-16bit-types
[[vk::image_format("rgba8")]] RWTexture2D<int4> mismatched; //@ error: does not hold texels of type 'int4'
Texture2D<half> narrow; //@ error: 16-bit floats
RWStructuredBuffer<uint> grid[2][2]; //@ error: only one dimension

float4 main([[vk::location(0)]] float2x2 a : A,
            [[vk::location(1)]] float b : B, //@ error: 'B' overlaps the location of 'A'
            float c : C) : SV_Target { //@ error: needs a vk::location
  return 0;
}
