// Before HLSL 2021, logic works on vectors and never short-circuits, a `for` leaks its variable, and structs of one
// layout convert.
//@ args: -T cs_6_0 -HV 2018
//@ in t0 int: 0
//@ out u1 int: 2 5 6 3 4
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct A { int x; };
struct B { int y; };

[numthreads(1, 1, 1)]
void main() {
  int calls = 0;
  bool unused = In[0] && calls++;
  unused = In[0] ? calls++ : 0;
  Out[0] = calls;
  int2 chosen = bool2(true, In[0]) ? 5 : 6;
  Out[1] = chosen.x;
  Out[2] = chosen.y;
  for (int i = 0; i < 2; i++) {}
  for (int i = 0; i < 3; i++) {}
  Out[3] = i;
  A a = { 4 };
  B b = a;
  Out[4] = b.y;
}
