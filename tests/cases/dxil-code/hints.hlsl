//@ only: dxil
//@ dxil 1: !"dx.controlflow.hints", i32 1
//@ dxil 1: llvm.loop.unroll.disable
//@ dxil 0: dx.break.cond
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  [loop] for (uint i = 0; i < 4; i++) {
    uint sum = WaveActiveSum(Out[i]);
    [branch] if (sum == lane) break;
    Out[i] = sum;
  }
}
