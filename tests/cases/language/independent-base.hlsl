// A base named through an alias that does not depend on the template's parameters is searched as any other is.
//@ out u0 uint: 7
RWStructuredBuffer<uint> Out : register(u0);
static const uint value = 1;
struct Base { uint value; };

template <typename T> struct Outer {
  using Named = Base;
  struct Inner : Named { uint get() { return value; } };
};

[numthreads(1, 1, 1)]
void main() {
  Outer<float>::Inner inner;
  inner.value = 7;
  Out[0] = inner.get();
}
