//@ only: spirv
//@ args: -T ps_6_6 -fvk-bind-resource-heap 3 0 -fvk-bind-sampler-heap 5 0
//@ spirv 2: Binding 3
//@ spirv 0: Binding 5
// A mutable descriptor may be a sampler, so the heap's name chooses the binding, and not the element's type.
float4 main() : SV_Target {
  SamplerState nearest = ResourceDescriptorHeap[0];
  Texture2D image = ResourceDescriptorHeap[1];
  return image.Sample(nearest, 0);
}
