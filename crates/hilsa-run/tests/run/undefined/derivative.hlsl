//@ screen
float main(float4 position : SV_Position) : SV_Target {
  // The edge of a quad is at an even x.
  if (position.x < 2 + WRONG)
    return ddx(position.x * position.x); //@ error: derivative //@ note: pixel
  return 0;
}
