// A read that regions would each make is made once, unless it might then read what the source does not.
//@ in b0 int: 1 0 0 0  20 0 0 0
//@ in b1 int: 7
//@ in t2 int: 1 0 5 6
//@ out u3 int: 6 20 0 7 0 5
//@ dxil 4: cbufferLoadLegacy.i32\(i32 59
//@ dxil 4: bufferLoad.i32\(i32 68
//@ spirv 8: OpLoad %int
cbuffer Frame : register(b0) { int4 mode; int scale; }
cbuffer Optional : register(b1) { int extra; }
StructuredBuffer<int> In : register(t2);
RWStructuredBuffer<int> Out : register(u3);

[numthreads(1, 1, 1)]
void main() {
  int on = mode.x, at = In[0];
  // Once: both arms make it.
  [branch] if (on) Out[0] = In[at + 2]; else Out[2] = In[at + 2];
  // Once: the buffer has been read.
  [branch] if (at == 1) Out[1] = scale;
  [branch] if (at == 2) Out[2] = scale;
  // Twice: the buffer may be unbound where neither branch is taken.
  [branch] if (at < 2) Out[3] = extra;
  [branch] if (at > 2) Out[4] = extra;
  // Twice: a test guards one of them.
  [branch] if (at < 0) {
    if (on > 3) return;
    Out[4] = In[on + 1];
  } else {
    Out[5] = In[on + 1];
  }
}
