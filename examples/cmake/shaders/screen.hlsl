// One triangle that covers the screen.
//@ args: -T vs_6_0

#include "varyings.hlsli"

Varyings main(uint vertex : SV_VertexID) {
  Varyings output;
  output.uv = float2(vertex & 1, vertex >> 1) * 2;
  output.position = float4(output.uv * float2(2, -2) + float2(-1, 1), 0, 1);
  return output;
}
