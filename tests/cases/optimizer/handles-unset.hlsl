// On DXIL, a resource that only some paths set may be used only after a test of what decided that.
//@ args: -T ps_6_0
Texture2D Image, Other;

float4 main(nointerpolation uint2 kind : KIND) : SV_Target {
  Texture2D tested, untested;
  float4 sum = 0;
  if (kind.x) tested = Image;
  if (kind.x > 1) sum += tested[uint2(0, 0)];
  if (kind.y) untested = Other; //@ error dxil: left without a resource
  return sum + untested[uint2(0, 0)];
}
