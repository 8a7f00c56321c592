// An element that a lane chooses is non-uniform, and one that a constant buffer chooses is not.
//@ args: -T ps_6_0
//@ dxil 1: createHandle\(.*i1 true\)
//@ ir 1: non_?uniform
Texture2D Layers[2];
uint Setting;

float4 pick(uint back) {
  Texture2D layer = Layers[0];
  if (back) layer = Layers[1];
  return layer[uint2(0, 0)];
}

float4 main(nointerpolation uint back : BACK) : SV_Target { return pick(back) + pick(Setting); }
