template <typename T> int early(T x) { return late(x); } //@ error: undeclared identifier 'late'
int late(uint x) { return 1; }

template <typename T> int innermost(T x) { return x.missing; } //@ error: in 'Holder<uint>::get', which is needed here
template <typename T> struct Holder { int get(T x) { return innermost(x); } };

template <typename T> struct Base { int field; };
template <typename T> struct Derived : Base<T> { int get() { return field; } }; //@ error: undeclared identifier 'field'
template struct Derived<int>;

template <typename T> void called(T x) { x(); } //@ error: cannot be called
template void called<int>(int);
template void called<int>(float2); //@ error: has an instance with this signature
template <typename T> void called<T[2]>(T x) {} //@ error: cannot be partly specialised
template <> void called<uint>(uint x) {}
template <> void called<uint>(uint x) {} //@ error: is already defined
template <> void called<bool>(bool x = true) {} //@ error: takes its default arguments from its template

template <typename A, typename B> struct Pair {};
static Pair<uint, uint> used;
template <> struct Pair<uint, uint> {}; //@ error: already been specialised or used
template <typename A, typename B> struct Pair<A, B> {}; //@ error: specialises none
template <typename A> struct Pair<A, Unknown> {}; //@ error: undeclared
template <typename A> struct Pair<A, int> {};
template <typename B> struct Pair<int, B> {};
static Pair<int, int> tied; //@ error: more than one specialisation

template <float F> struct Real {}; //@ error: cannot be a value of type 'float'
template <typename A = int, typename B> struct Gap {}; //@ error: needs one too
template <typename T> struct Twice;
template <int N> struct Twice {}; //@ error: was declared with other parameters
template <> struct Bare {}; //@ error: needs template arguments
struct Fields { template <typename T> T field; }; //@ error: a field cannot be a template

[numthreads(1, 1, 1)]
void main() {
  Holder<uint> holder;
  early(1u);
  holder.get(1);
}
