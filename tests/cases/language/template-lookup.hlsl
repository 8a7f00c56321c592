// A template's names mean what they meant at its definition. Only a dependent call finds later functions, by its arguments.
//@ out u0 uint: 1 1 1 2 1 2 1 1 1 2 2 2 3 1 1
RWStructuredBuffer<uint> Out : register(u0);

static const uint width = 1;
struct Tag { uint value; };
uint pick(float x) { return 1; }
uint beside(float4 x) { return 1; }
uint measure(float2 x) { return 2; }

namespace rules { static const uint kind = 1; }
namespace extra { uint pick(uint x) { return 2; } }
namespace shapes {
  struct Shape { uint sides; };
  uint sides(Shape shape) { return shape.sides; }
}
struct Triangle : shapes::Shape {};

namespace inner {
  template <typename T> uint namespaceOf() { return rules::kind; }
  template <typename T> uint variableOf() { return width; }
  namespace rules { static const uint kind = 2; }
  static const uint width = 2;

  uint measure(float x) { return 1; }
  uint measured(float2 x) { return measure(x); }
}

template <typename T> uint overloadOf(T x) { return pick(x); }
template <typename T> uint dependent(T x) { T copy = x; return beside(copy); }
template <typename T> uint independent(T x) { int4 fixed = 0; return beside(fixed); }
uint defaulted(uint x = pick(1u)) { return x; }

template <typename T> struct Base { uint width; };
template <typename T> struct Derived : Base<T> {
  uint outer() { return width; }
  uint inherited() { return this.width; }
  uint late();
};
template <typename T> uint special() { return 0; }
template <> uint special<int>() { return pick(1u); }

uint later() { return 2; }
template <typename T> uint Derived<T>::late() { return later(); }

using namespace extra;
uint beside(int4 x) { return 2; }

namespace lib { namespace hlsl { static const uint one = 1; } }
using namespace lib::hlsl;

template <typename Unused, typename T> using Second = T;
template <typename A, typename B> B second(Second<A, B> b, A a) { return b; }

[numthreads(1, 1, 1)]
void main() {
  Derived<int> derived = {2};
  Triangle shape = {3};
  Out[0] = inner::namespaceOf<int>();
  Out[1] = inner::variableOf<int>();
  Out[2] = overloadOf(1u);
  Out[3] = dependent(int4(1, 2, 3, 4));
  Out[4] = independent(1u);
  Out[5] = pick(1u);
  Out[6] = defaulted();
  Out[7] = special<int>();
  Out[8] = derived.outer();
  Out[9] = derived.inherited();
  Out[10] = derived.late();
  Out[11] = inner::measured(0);
  Out[12] = sides(shape);
  Out[13] = one;
  Out[14] = second(1u, 2.0f);
}
