// The inputs are for each vertex once the call is reached, as in DXC, even if its result is dropped.
//@ only: spirv
//@ args: -T ps_6_1
//@ spirv: PerVertexKHR
float4 second(nointerpolation float4 color) { return GetAttributeAtVertex(color, 1); }

float4 main(nointerpolation float4 color : COLOR) : SV_Target {
  second(color);
  return color;
}
