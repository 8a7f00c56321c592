// Columns and render targets must be constants, so an index becomes a choice.
//@ args: -T ps_6_0
//@ only: dxil
//@ dxil 0: storeOutput.f32\(i32 5, i32 \d, i32 %
void main(float3x2 rows[2] : ROWS, nointerpolation uint index : INDEX, out float2 targets[2] : SV_Target) {
  targets[0] = targets[1] = 0;
  targets[index][index] = rows[index][index][index] + IsHelperLane();
  clip(rows[0][0].x);
}
