// From shader model 6.6 a compute shader has derivatives, but still no feedback that depends on them.
//@ only: dxil
//@ args: -T cs_6_6
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D colors;
SamplerState nearest;

[numthreads(2, 2, 1)]
void main() {
  feedback.WriteSamplerFeedback(colors, nearest, 0.5); //@ error: not available in compute shaders
}
