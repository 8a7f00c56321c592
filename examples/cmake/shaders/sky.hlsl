//@ args: -T ps_6_0

#include "palette.hlsli"
#include "varyings.hlsli"

float4 main(Varyings input) : SV_Target {
  return float4(lerp(ZENITH, HORIZON, input.uv.y), 1);
}
