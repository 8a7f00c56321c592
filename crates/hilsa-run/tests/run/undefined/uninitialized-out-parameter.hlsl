RWStructuredBuffer<uint> Out;

bool halve(uint number, out uint half_of_it) {
  if (number % 2 == 0)
    half_of_it = number / 2;
  return number % 2 == 0;
}

void store(uint i, uint value) {
  Out[i] = value; //@ error: uninitialized value is stored
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint result;
  if (halve(i, result) || WRONG)
    store(i, result); //@ noted
}
