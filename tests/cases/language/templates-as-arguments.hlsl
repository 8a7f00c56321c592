// Built-in templates as arguments, and deduction through aliases.
//@ in t1 uint: 6
//@ out u0 uint: 6 3 4 5 6 7
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

template <template <typename> class Container, typename T> T first(Container<T> values) { return values[0]; }
template <template <typename, int> class Shape> struct Two { Shape<uint, 2> value; };

template <typename T> struct Box { T value; };
namespace inner {
  template <typename T> using Box = Box<vector<T, 2> >;
  template <typename T> T open(Box<T> box) { return box.value.y; }
}
struct Names { template <typename T> using Pair = vector<T, 2>; };
template <typename T> T left(Names::Pair<T> pair) { return pair.x; }

struct Unit {
  static const Unit seven;
  uint value;
};
static const Unit Unit::seven = {7};

template <typename T> struct IsTexture { static const uint value = 0; };
template <> struct IsTexture<Texture2D> { static const uint value = 6; };

[numthreads(1, 1, 1)]
void main() {
  Two<vector> two = {2, 3};
  inner::Box<uint> box = {3, 4};
  Out[0] = first(In);
  Out[1] = two.value.y;
  Out[2] = inner::open(box);
  Out[3] = left(uint2(5, 0));
  Out[4] = IsTexture<Texture2D<float4> >::value;
  Out[5] = Unit::seven.value;
}
