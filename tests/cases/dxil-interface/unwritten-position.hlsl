//@ only: dxil
//@ args: -T vs_6_0
void main(out float4 position : SV_Position) { //@ error: every component of SV_Position
  position.xyz = 1;
}
