// Each scope counts the lanes that are in it, and the lanes meet again at its end.
//@ args: -T cs_6_0 -fspv-target-env=vulkan1.1
//@ dxil 3: call i32 @dx.op.waveAllOp\(i32 135,
//@ spirv 3: OpGroupNonUniformBallot %
//@ spirv 3: OpGroupNonUniformBallotBitCount %\w+ %uint_3 Reduce
//@ out u0 uint: 3*4  1*3 0  8*4
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[lane] = WaveActiveCountBits(lane != 1);
  uint odd = 0;
  if (lane < 3)
    odd = __builtin_hlsl_wave_active_count_bits(lane & 1);
  Out[4 + lane] = odd;
  Out[8 + lane] = 2 * WaveActiveCountBits(true);
}
