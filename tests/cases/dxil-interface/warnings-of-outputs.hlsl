//@ only: dxil
//@ args: -T ps_6_0 -Gec -HV 2016
struct In { float2 uv : TEXCOORD; }; //@ warning: overrides its 'TEXCOORD'

void main(In input : UV,
          out float4 partly : SV_Target1, //@ warning: does not write every component of SV_Target1
          out float depth : DEPTH) { //@ warning: takes Direct3D 9's semantic 'DEPTH' for SV_Depth
  partly.x = 1;
  depth = ddx(WaveActiveSum(input.uv.x)); //@ warning: derivatives of a wave operation's result
}
