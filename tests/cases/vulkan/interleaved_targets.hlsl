// Each field becomes one array, which cannot take every other location.
//@ only: spirv
//@ args: -T ps_6_0
struct Pair {
  float4 color;
  float4 normal; //@ error: overlaps the location
};

void main(out Pair layers[2] : SV_Target) { layers = (Pair[2])1; }
