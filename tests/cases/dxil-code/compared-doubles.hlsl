//@ only: dxil
//@ args: -T ps_6_0
Texture2D<double> depths;
SamplerComparisonState less;

float main() : SV_Target { return depths.SampleCmpLevelZero(less, 0.5, 1); } //@ error: cannot compare texels
