// A built-in of another stage is an error only where it can run.
//@ args: -T vs_6_0
float slope(float x, bool wanted) {
  return wanted ? ddx(x) : 0;
}

float4 main(float x : X) : SV_Position {
  float unused = ddy(x);
  if (x < 0)
    discard; //@ error: not available in vertex shaders
  return slope(x, false);
}
