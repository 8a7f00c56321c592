struct Later;
Later early; //@ error: is incomplete
Flaot value; //@ error: undeclared type or namespace 'Flaot'
float twice;
int twice; //@ error: is already defined
row_major float flat; //@ error: only for matrices
unorm int whole; //@ error: only for floating-point types
static uniform float both; //@ error: cannot be used together
vector<float, 5> five; //@ error: from 1 to 4
ConstantBuffer<float> plain; //@ error: holds a struct
StructuredBuffer<Texture2D> nested; //@ error: only numbers
RWBuffer<float> misplaced : register(t0); //@ error: needs a 'u' register
float loose : packoffset(c0); //@ error: only for the members of a constant buffer
static float open[]; //@ error: needs a length
static float varying[twice]; //@ error: must be an integer constant
struct Bits { uint wide : 33; }; //@ error: from 1 to 32
_Static_assert(sizeof(int) == 2, "narrow"); //@ error: failed: narrow

template <int N> struct Endless { static const int value = Endless<N + 1>::value; }; //@ error: nest deeper than the limit
static const int never = Endless<0>::value;

[numthreads(1, 1)] //@ error: takes 3 arguments
void main() {
  groupshared float local; //@ error: a local variable cannot be 'groupshared'
}
