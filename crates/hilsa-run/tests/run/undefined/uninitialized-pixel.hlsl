//@ screen
float4 main(float4 position : SV_Position) : SV_Target {
  float4 color; //@ noted
  color.rgb = 1;
  if (position.x < 1)
    return 0;
  if (WRONG && position.x < 2)
    return color; //@ error: is stored //@ note: pixel (1, 0)
  return float4(color.rgb, 1);
}
