// A warning at the same place does not stand in for the error.
//@ only: spirv
//@ args: -T ps_6_0
Texture2D image;
SamplerState nearest;

float main(int shift : SHIFT) : SV_Target {
  return image.SampleLevel(nearest, 0, 0, shift); //@ error: to be a constant
}
