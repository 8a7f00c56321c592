// What can be written to, and how arguments are copied in and out.
//@ args: -T cs_6_0 -Wno-conversion
//@ in t0 int: 3
//@ out u1 int: 6 9 9 3 4 1 7 7 3 3 4
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

void increment(inout int x) { x++; }
void halve(inout float x) { x /= 2; }
void seven(out int2 x) { x = 7; }

int next(int start) {
  static int counter = start;
  return counter++;
}

[numthreads(1, 1, 1)]
void main() {
  int a = In[0];
  increment(++(++a));
  Out[0] = a;
  int3 v = In[0];
  (int2)v = 9;
  Out[1] = v.x; Out[2] = v.y; Out[3] = v.z;
  int b = In[0];
  b *= 1.5;
  Out[4] = b;
  int c = In[0];
  halve(c);
  Out[5] = c;
  seven(v.zx);
  Out[6] = v.x; Out[7] = v.z;
  int d;
  if (int tested = In[0]) d = tested;
  Out[8] = d;
  Out[9] = next(In[0]);
  Out[10] = next(100);
}
