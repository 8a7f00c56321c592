int tied(int x) { return 1; }
int tied(uint x) { return 2; }
void fill(out float x) { x = 1; }
template <typename T> T same(T a, T b) { return a; }
template <typename T> T field(T a) { return a.missing; } //@ error: in 'field<float>', which is needed here

int forever(int x) { return forever(x); } //@ error: HLSL has no recursion
int gap(int a = 1,
        int b); //@ error: needs one too

[numthreads(1, 1, 1)]
void main() {
  tied(1); //@ error: is ambiguous
  tied(1, 2); //@ error: does not take 2 arguments
  fill(1.0); //@ error: cannot write to argument 1
  same(1u, 1.0f); //@ error: cannot be deduced
  field(1.0f);
  forever(1);
}
