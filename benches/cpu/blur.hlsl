// A Gaussian blur of five texels by five, which clamps at the edges.

Texture2D<float4> In : register(t0);
RWTexture2D<float4> Out : register(u1);

static const float WEIGHTS[5] = {0.0625, 0.25, 0.375, 0.25, 0.0625};

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  int2 size;
  In.GetDimensions(size.x, size.y);
  float4 sum = 0;
  for (int y = -2; y <= 2; y++) {
    for (int x = -2; x <= 2; x++) {
      int2 neighbour = clamp(int2(pixel) + int2(x, y), 0, size - 1);
      sum += In[neighbour] * (WEIGHTS[x + 2] * WEIGHTS[y + 2]);
    }
  }
  Out[pixel] = sum;
}
