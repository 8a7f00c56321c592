// A method's `inout` parameter takes the result of a call, and a function's does not.
//@ out u0 uint: 1 0 5
RWStructuredBuffer<uint> Out : register(u0);

template <typename T> T some();
template <typename T> using Void = void;
struct Counter { static uint bump(inout uint x) { return ++x; } };
uint bump(inout uint x) { return ++x; }
uint four() { return 4; }

template <typename C, typename = void> struct ByMethod { static const bool value = false; };
template <typename C> struct ByMethod<C, Void<__decltype(C::bump(some<uint>()))> > { static const bool value = true; };
template <typename T, typename = void> struct ByFunction { static const bool value = false; };
template <typename T> struct ByFunction<T, Void<__decltype(bump(some<T>()))> > { static const bool value = true; };

[numthreads(1, 1, 1)]
void main() {
  Out[0] = ByMethod<Counter>::value;
  Out[1] = ByFunction<uint>::value;
  Out[2] = Counter::bump(four());
}
