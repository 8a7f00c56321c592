RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  [unroll(-1)] for (int i = 0; i < 4; i++)
    Out[i] = i; //@ error dxil: a negative number of times
}
