// A member that is defined outside its template sees what is declared up to there.
//@ out u0 int: 3 6 6
RWStructuredBuffer<int> Out : register(u0);
template<typename T> struct Base { T held; };
template<typename T> struct Derived : Base<T> {
  T get();
  struct Inner;
  template<int N> struct Times;
};

static const int Late = 2;
template<> int Derived<int>::get() { return held; }
template<typename U> struct Derived<U>::Inner {
  U scaled(U x) { return x * Late; }
};
template<typename T> template<int N> struct Derived<T>::Times { static const T value = N * Late; };

[numthreads(1, 1, 1)]
void main() {
  Derived<int> derived;
  Derived<int>::Inner inner;
  derived.held = 3;
  Out[0] = derived.get();
  Out[1] = inner.scaled(3);
  Out[2] = Derived<int>::Times<3>::value;
}
