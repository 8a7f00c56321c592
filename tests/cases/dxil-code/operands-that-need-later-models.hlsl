//@ only: dxil
//@ args: -T ps_6_5
RWTexture2DMS<float> Samples;
Texture2D<float> Depth;
SamplerComparisonState Compare;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback;

float main(float2 uv : UV) : SV_Target {
  uint width, height;
  Feedback.GetDimensions(width, height); //@ error: the size of a feedback texture
  float level = Depth.CalculateLevelOfDetail(Compare, uv); //@ error: needs shader model 6.8
  return level + width + Samples[uv]; //@ error: needs shader model 6.7
}
