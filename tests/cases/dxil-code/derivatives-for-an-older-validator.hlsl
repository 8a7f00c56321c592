//@ only: dxil
//@ args: -T cs_6_6 -validator-version 1.6
RWBuffer<float> Out;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[lane] = ddx(lane); //@ error: validator 1.6 does not let a compute shader do this
}
