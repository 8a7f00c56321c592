struct Light { float3 colour; };
float uniformValue;
Texture2D picture;
enum class Mode { Off, On };

[numthreads(1, 1, 1)]
void main() {
  Light light = (Light)0;
  float2 pair = 0;
  float2x2 square = 0;
  float items[2] = { 1, 2 };
  light.color = 1; //@ error: did you mean 'colour'?
  pear = 1; //@ error: undeclared identifier 'pear'
  pair.z = 1; //@ error: is out of bounds
  pair.xx = 1; //@ error: repeats a component
  pair.xg = 1; //@ error: 'xyzw' or from 'rgba'
  square._m00_11 = 1; //@ error: '_m00_m11' or as '_11_22'
  items[2] = 1; //@ error: the index 2 is out of bounds
  uniformValue = 1; //@ error: it is read-only
  picture[uint2(0, 0)] = 1; //@ error: it is read-only
  float3 wider = pair; //@ error: cannot convert from 'float2' to 'float3'
  float3 few = float3(pair); //@ error: has 3 elements, but 2 are given
  light = 0; //@ error: without a cast
  pair = light + 1; //@ error: takes scalars, vectors and matrices
  pair = pair << 1; //@ error: takes integers
  pair = pair && pair; //@ error: use 'and(a, b)'
  pair = pair ? 1 : 2; //@ error: use 'select(condition, a, b)'
  pair = Mode::On == 1; //@ error: cannot be mixed
  if (pair) {} //@ error: use 'any' or 'all'
}
