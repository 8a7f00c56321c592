//@ args: -T cs_6_0 -Wextra -Wno-uninitialized -Wno-parameter-usage -fspv-target-env=vulkan1.1
struct Light { float3 color; float range; };
struct Scene { Light lights[2]; };
struct Bits { uint low : 4; uint high : 28; };
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float4> Out : register(u1);
RWStructuredBuffer<uint> Counts : register(u2);

bool Find(float key, out Light light) {
  if (key < 0) return false;
  if (In[key].w > 9) return false;
  light.color = key;
  light.range = 1;
  return true;
}

void Wrong() {
  Scene scene;
  scene.lights[0].range = 1;
  scene.lights[1].color.xy = In[0].xy;
  Out[0] = dot(scene.lights[1].color, In[1].xyz); //@ warning: '.lights[1].color.z' of a variable

  Light some;
  if (In[2].x > 0) some.range = In[2].y;
  if (In[3].x > 0) Out[1] = some.range * 2; //@ warning: '.range'

  Light found;
  Find(In[4].x, found);
  Out[2] = found.range; //@ warning: '.range'

  Light sum;
  for (uint i = 0; i < Counts[0]; i++) sum.range += In[i].x; //@ warning: '.range'
  Out[3] = sum.range;

  float4 opaque;
  opaque.rgb = 0;
  for (uint j = 0; j < Counts[1]; j++) opaque.rgb += In[j].rgb;
  Out[4] = opaque; //@ warning: '.w'
}

void Right(uint index) {
  float4 scaled;
  scaled.xy = In[5].xy;
  scaled *= In[6];
  Out[5].xy = scaled.xy;

  Light tested;
  if (In[7].x > 0) tested.range = In[7].y;
  Out[6] = 0;
  if (In[7].x > 0) Out[7] = tested.range;

  Light found;
  if (Find(In[8].x, found) && found.range > In[8].y) Out[8].xyz = found.color;

  Light last, previous;
  for (uint i = 0; i < Counts[2]; i++) {
    last.range = In[i].x;
    if (i > 0) Out[9] = previous.range;
    previous = last;
  }
  Out[10] = last.range;

  for (uint bounce = 0; bounce < Counts[6]; bounce++) {
    Light nearest;
    nearest.range = 1e9;
    for (uint j = 0; j < Counts[7]; j++) {
      if (In[j + bounce].w < nearest.range) nearest = (Light)In[j + bounce];
    }
    if (nearest.range == 1e9) break;
    Out[bounce].xyz = nearest.color;
  }

  Light listed, chained;
  switch (index) {
    case 0: listed.range = In[9].x; break;
    case 1: listed.range = In[9].y; break;
  }
  if (index == 0) chained.range = In[9].z;
  else if (index == 1) chained.range = In[9].w;
  Out[11] = listed.range + chained.range;

  uint base;
  if (WaveIsFirstLane()) InterlockedAdd(Counts[3], 1, base);
  Counts[4] = WaveReadLaneFirst(base);

  Bits bits;
  bits.low = index;
  bits.high = 1;
  Counts[5] = (uint)bits;
}

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
  Wrong();
  Right(index);
}
