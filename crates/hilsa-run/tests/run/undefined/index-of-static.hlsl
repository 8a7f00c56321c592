RWStructuredBuffer<uint> Out;
static const uint PRIMES[3] = {2, 3, 5};

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = PRIMES[i % (3 + WRONG)]; //@ error: index 3 is out of bounds
}
