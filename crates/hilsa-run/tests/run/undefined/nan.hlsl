//@ trap-nan
RWStructuredBuffer<float> Out;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float root = sqrt(1.0 - (1 + WRONG) * i); //@ error: NaN
  Out[i] = root * 2;
}
