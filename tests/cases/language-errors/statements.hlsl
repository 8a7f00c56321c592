int partial(int x) {
  if (x) return 1;
} //@ error: without returning a value

int total(int x) {
  switch (x) {
    case 0: return 1;
    default: while (true) { if (x) return 2; }
  }
}

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
  break; //@ error: outside any loop or 'switch'
  switch (index) {
    case 1:
    case 2 - 1: break; //@ error: already has such a label
    case index: break; //@ error: must be an integer constant
  }
  [unroll] [loop] for (;;) {} //@ error: contradicts
  return 1; //@ error: cannot return a value
}
