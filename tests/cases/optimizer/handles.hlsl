// A choice between elements of one array of resources becomes a choice of index.
//@ args: -T ps_6_0
//@ dxil 2: call .*textureLoad
//@ spirv 2: OpImageFetch
Texture2D Images[8];
struct Material { Texture2D image; };

Material choose(uint kind) {
  Material material;
  material.image = Images[0];
  for (uint i = 0; i < kind; i++)
    if (i & 1) material.image = Images[i];
  return material;
}

float4 main(nointerpolation uint kind : KIND) : SV_Target {
  Texture2D pair[2] = { Images[3], Images[5] };
  return choose(kind).image[uint2(0, 0)] + pair[kind][uint2(1, 1)];
}
