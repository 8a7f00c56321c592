// Each fault is reported once, on its line, and parsing goes on.
struct Light {
  float power = 1; //@ error: default value
  void operator+=(Light other) {} //@ error: cannot be overloaded
  float range;
} //@ error: expected ';'

float2x2 row_major misplaced; //@ error: before the type
Texture2D picture : register(x0); //@ error: expected a register
Buffer<vector<float, 2>> crowded; //@ error: '> >'
static long wide; //@ error: reserved word

float scale(float *value) { return 1; } //@ error: no pointers

[numthreads(1, 1, 1)]
void main() {
  int a = 09; //@ error: octal
  int b = (a + ); //@ error: expected an expression
  a = b //@ error: expected ';'
  if (a + ) { //@ error: expected an expression
    b = 1f; //@ error: suffix
  }
  goto done; //@ error: reserved word
  b = a ? 1; //@ error: expected ':'
}
