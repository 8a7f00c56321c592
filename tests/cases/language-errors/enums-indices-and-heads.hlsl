// What DXC refuses of enums, subscripts, constructors and the variables in a statement's head.
enum Side { Left, Right };
enum Level { Low };
enum class Mode { Off = 1, On = Off << 1, Both = Off | On };
struct Pair { float a, b; };
typedef float Two[2];
Texture2D Picture;

void enums(Side side, Mode mode, int i) {
  i = side + Low;                    //@ error: cannot be mixed
  i = i ? side : Low;                //@ error: cannot be mixed
  i = mode == Mode::On;
  i = mode < Mode::On;               //@ error: not 'Mode'
  mode |= Mode::On;                  //@ error: not 'Mode'
  side |= Right;
  side += 1;                         //@ error: cannot convert
  side = (Side)int2(i, i);           //@ error: cannot convert
  Side sides[2] = {Left, 1};         //@ error: cannot convert
  switch (side) { case 0: break; }   //@ error: cannot convert
  switch (i) { case Mode::On: break; } //@ error: cannot convert
  switch (int1(i)) { default: break; } //@ error: takes one integer
}

void indices(float a[2], float4x4 m, Mode mode, int1 one, int2 two, float x, double d) {
  x = a[one];                        //@ error: must be a scalar
  x = a[mode];                       //@ error: cannot convert
  x = m[4][0];                       //@ error: out of bounds
  x = Picture[0].x;                  //@ error: must be 'uint2'
  x = Picture.mips[two][two].x;      //@ error: must be 'uint'
  (float)x = 1;                      //@ error: it is a cast
  x = Pair(1).a;                     //@ error: has 2 elements
  a = Two(1, 2);                     //@ error: has no constructor
  d = fma(d, x, 1);                  //@ error: expects double
}

void heads(int n) {
  for (int i = 0; i < n; i++) { int i; } //@ error: already defined
  if (int c = n) {} else { int c; }      //@ error: already defined
  switch (int c = n) { default: int c; } //@ error: already defined
  for (int i = 0; i < n; i++) { { int i; } for (int i = 0; i < n; i++) {} }
  if (int c = n) {} else if (int c = n + 1) {}
}

[numthreads(1, 1, 1)]
void main() {}
