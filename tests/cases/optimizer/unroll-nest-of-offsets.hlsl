// A large nest is unrolled for Vulkan too if an inner loop must be: here only the outer counter bounds that one.
//@ args: -T ps_6_0
//@ spirv 0: OpLoopMerge
Texture2D<float4> Image;
SamplerState Linear;

float4 main(float2 uv : TEXCOORD) : SV_Target {
  float4 sum = 0;
  [unroll] for (int count = 1; count <= 8; count++)
    [unroll] for (int x = 0; x < count; x++)
      sum += Image.Sample(Linear, uv * count, int2(x, 0));
  return sum;
}
