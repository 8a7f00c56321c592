RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
  uint turns = 0;
  for (uint left = Out[0] + 10 + WRONG; left != 0; left -= 2) //@ error: has not ended after 1000 steps
    ++turns;
  Out[0] = turns;
}
