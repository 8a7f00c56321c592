#define PAIR(a, b) a + b
#define GLUE(a, b) a ## b
#define AGAIN 1
#define AGAIN 2 //@ warning: defined again
#define TWICE(a, a) a //@ error: already has a parameter
#frobnicate //@ error: not a directive
#if 1.5 //@ error: only integers
#elif 1 / 0 //@ error: divides by zero
#else
#error stop here //@ error: stop here
#endif
#endif //@ error: no '#if'
#pragma pack_matrix(sideways) //@ error: row_major

[numthreads(1, 1, 1)]
void main() {
  PAIR(1); //@ error: expected 2, found 1
  int GLUE(a, =) 1; //@ error: not one token
}
