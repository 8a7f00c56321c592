// Each element and row is a variable, beside which others may lie.
//@ only: spirv
//@ args: -T ps_6_1 -pack-optimized
//@ spirv 2: Location 0\b[^\n]*\n[^\n]*Component [01]
//@ spirv 0: OpTypeMatrix[^\n]*\n[^\n]*OpTypePointer Input
//@ spirv 3: InterpolateAtCentroid
float4 main(float weights[3] : WEIGHTS, float2x2 turn : TURN, float which : WHICH) : SV_Target {
  return weights[which] + EvaluateAttributeCentroid(weights[which]) + determinant(turn);
}
