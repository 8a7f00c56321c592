//@ args: -T ps_6_0 -Wextra -Wno-uninitialized -Wno-inline-asm
struct Targets { float4 color : SV_Target0; float4 normal : SV_Target1; };

bool Shade(float4 tint, inout Targets targets) {
  if (tint.a < 0.5) return false;
  targets.color = tint;
  return true;
}

Targets main(float4 tint : TINT) { //@ warning: '.normal.w'
  Targets targets;
  targets.normal.xyz = 1;
  if (!Shade(tint, targets)) discard;
  return targets;
}
