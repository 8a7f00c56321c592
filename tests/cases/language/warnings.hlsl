RWStructuredBuffer<float4> Out : register(u0);

[unheard_of] //@ warning: means nothing here
[numthreads(1, 1, 1)]
void main() {
  float3 fewer = Out[0]; //@ warning: drops components
  min16float coarse = Out[1].x; //@ warning: may lose precision
  int whole = 1.5; //@ warning: cannot hold 1.5
  float2 last = (fewer.x, fewer.y); //@ warning: keeps only its last operand
  [unroll] if (whole) Out[2] = coarse + last.x; //@ warning: another kind of statement
}
