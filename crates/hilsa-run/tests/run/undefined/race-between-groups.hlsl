//@ groups: 2
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
  if (WRONG)
    Out[0] += group + 1; //@ error: data race on 'Out'
  else
    InterlockedAdd(Out[0], group + 1);
}
