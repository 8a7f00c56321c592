//@ in t0 int: 3
//@ out u1 int: 120 10 3 -2 0 1 2 9 7 5 6 4 8
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <int N> int sum() { return N + sum<N - 1>(); }
template <> int sum<0>() { return 0; }

template <typename T> struct Extent { static const int value = 0; };
template <typename T, int N> struct Extent<vector<T, N> > { static const int value = N; };
template <typename T, int N> struct Extent<T[N]> { static const int value = -N; };

template <bool, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type width(T x) { return 1; }
template <typename T> typename EnableIf<sizeof(T) != 4, int>::type width(T x) { return 2; }

template <typename T> struct Box {
  T held;
  T twice();
  template <typename U> U plus(U other);
  // Never called, so never checked.
  void broken() { held.missing(); }
};
template <typename T> T Box<T>::twice() { return held * 3; }
template <typename T> template <typename U> U Box<T>::plus(U other) { return held + other; }

template <typename T> using Pair = vector<T, 2>;
template <typename T> T second(Pair<T> pair) { return pair.y; }
template <typename T, uint N> T last(T items[N]) { return items[N - 1]; }
template <template <typename> class Holder> struct Wrapper { Holder<int> inner; };
template <typename T> static const T Eight = 8;

[numthreads(1, 1, 1)]
void main() {
  int three = In[0];
  int items[3] = { 0, 0, three * 2 };
  Box<int> box = { three };
  Wrapper<Box> wrapper = { 4 };
  Out[0] = Factorial<5>::value;
  Out[1] = sum<4>();
  Out[2] = Extent<float3>::value;
  Out[3] = Extent<int[2]>::value;
  Out[4] = Extent<int>::value;
  Out[5] = width(three);
  Out[6] = width(three.xx);
  Out[7] = box.twice();
  Out[8] = box.plus(int2(1, 4)).y;
  Out[9] = second(int2(three, 5));
  Out[10] = last(items);
  Out[11] = wrapper.inner.held;
  Out[12] = Eight<int>;
}
