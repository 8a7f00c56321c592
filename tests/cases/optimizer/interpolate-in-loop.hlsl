// A loop is unrolled when that shows which input is evaluated.
//@ args: -T ps_6_0
//@ args: -T ps_6_0 -Od
//@ dxil 2: call .*evalCentroid
//@ spirv 2: InterpolateAtCentroid
void recentre(inout float weights[2]) {
  for (uint k = 0; k < 2; k++) weights[k] = EvaluateAttributeCentroid(weights[k]);
}

float main(float weights[2] : WEIGHT) : SV_Target {
  recentre(weights);
  return weights[0] * weights[1];
}
