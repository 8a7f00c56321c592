//@ only: dxil
//@ args: -T ps_6_0
struct In {
  float4 many[32] : MANY;
  float extra : EXTRA; //@ error: no room for 'EXTRA0'
};

float4 main(In input) : SV_Target { return input.many[3] + input.extra; }
