//@ args: -T vs_6_0
struct Pair { float weight; };
float4 main(Pair pairs[] : PAIR) : SV_Position { //@ error: needs a length
  return pairs[1].weight;
}
