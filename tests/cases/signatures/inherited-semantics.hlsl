// The fields of an array of structs take a semantic's indices element by element.
//@ args: -T vs_6_0
//@ only: dxil
//@ dxil: PAIR +0 +x +0 (.|\n)*PAIR +2 +x +1 (.|\n)*PAIR +1 +xy +2 (.|\n)*PAIR +3 +xy +3
//@ dxil: BASIS +6 +xy +6
struct Pair { float weight; float2 at; };

float4 main(Pair pairs[2] : PAIR, float2x3 basis : BASIS4) : SV_Position {
  return float4(pairs[1].at, pairs[0].weight, basis._13);
}
