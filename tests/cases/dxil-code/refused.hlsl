// What Microsoft's validator would refuse is an error at its line.
//@ only: dxil
Texture2D Image;
Texture2D Images[2];
SamplerState Linear;
RWStructuredBuffer<float4> Out;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[0] = Image.SampleLevel(Linear, 0, 0, int2(lane, 0)); //@ error: offset
  Out.IncrementCounter();
  Out.DecrementCounter(); //@ error: both increment and decrement
  for (;;) { //@ error: never ends
    Out[1] += 1;
  }
}
