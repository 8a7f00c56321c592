// The call stays where DXIL can pass its values, and is inlined elsewhere.
//@ in t0 float: 3
//@ out u1 float: 9 6
//@ dxil 1: define internal .*\?square@@YAMM@Z
//@ dxil 0: twice
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[noinline] float square(float x) { return x * x; }
[noinline] void twice(RWStructuredBuffer<float> to, float x) { to[1] = 2 * x; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = square(In[0]);
  twice(Out, In[0]);
}
