//@ only: dxil
//@ args: -T ps_6_0
cbuffer Block {
  float4 whole : packoffset(c0);
  float part : packoffset(c0.y); //@ error: 'part' overlaps 'whole'
}

float4 main() : SV_Target { return whole; }
