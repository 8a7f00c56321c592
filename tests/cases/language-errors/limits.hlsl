static uint vast[65536][65536]; //@ error: more elements than the limit
typedef uint Large[1 << 20];

[numthreads(1, 1, 1)]
void main() {
  Large zeros = (Large)0; //@ error: that can be filled at once
}
