// The lowest sum of scores wins, even where C++ would call the choice ambiguous.
//@ in t0 int: 7
//@ out u1 int: 1 2 2 3 5 8 9 11
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

int element(int x) { return 1; }
int element(float x) { return 2; }

int shape(float2 x) { return 3; }
int shape(float3 x) { return 4; }

int mixed(int a, int b, float c) { return 5; }
int mixed(float a, float b, int c) { return 6; }

int precision(half x) { return 7; }
int precision(float x) { return 8; }

struct Base { int a; };
struct Middle : Base { int b; };
struct Leaf : Middle { int c; };
int nearest(Middle x) { return 9; }
int nearest(Base x) { return 10; }

// An intrinsic that fits the arguments is preferred to the user's function.
int abs(int x) { return -1; }

[numthreads(1, 1, 1)]
void main() {
  int seven = In[0];
  Out[0] = element(uint(seven));
  Out[1] = element(1.0);
  Out[2] = element(half(seven));
  Out[3] = shape(float2(seven, seven));
  Out[4] = mixed(seven, seven, seven);
  Out[5] = precision(seven);
  Out[6] = nearest((Leaf)seven);
  Out[7] = abs(seven - 18);
}
