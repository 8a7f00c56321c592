RWTexture2D<uint> Image;

[numthreads(4, 2, 1)]
void main(uint2 id : SV_GroupThreadID) {
  uint2 texel = WRONG ? min(id, uint2(2, 1)) : id;
  Image[texel + uint2(0, 1)] = id.x + 1; //@ error: data race on 'Image' //@ note: both access Image[2, 1]
}
