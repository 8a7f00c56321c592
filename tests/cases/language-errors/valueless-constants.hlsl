//@ args: -T lib_6_6
//@ only: dxil
RaytracingShaderConfig Sizes = { 16, 8 };

export int constructed() {
  float2 pair = { 1, SamplerDescriptorHeap }; //@ error: do not match
  int size = float(Sizes); //@ error: do not match
  return half(ResourceDescriptorHeap); //@ error: do not match
}
