// A debugger sees each scalar, vector and matrix as it is at each statement.
//@ in u0 float: 1 2 3 4
//@ in u1 int: -5 1
//@ out u2 float: 21
RWStructuredBuffer<float4> Floats : register(u0);
RWStructuredBuffer<int2> Ints : register(u1);
RWStructuredBuffer<float> Out : register(u2);

enum Mode { Off, On = 7 };

[numthreads(1, 1, 1)]
void main() {
  float4 v = Floats[0];                        //@ stack: main
  int2 n = Ints[0];
  const int FOLDED = 6;
  int constant = 4;                            //@ sees FOLDED: 6 //@ sees v: 1 2 3 4 //@ sees n: -5 1
  bool is_low = n.x < n.y;                     //@ sees constant: 4
  float later = 0;                             //@ sees is_low: 1
  float unused = dot(v, v) + 1;                //@ sees later: 0
  later = v.y;                                 //@ sees later: 0 //@ sees unused: 31
  float3 turned = v.zyx;                       //@ sees later: 2
  turned.y = 9;                                //@ sees turned: 3 2 1
  column_major float2x3 wide = { v.xyz, turned };
  row_major float3x2 tall = { wide._11_21_12_22, wide._13_23 }; //@ sees wide: 1 2 3 3 9 1
  tall[1].x = 8;                               //@ sees tall: 1 3 2 9 3 1
  int2x2 whole = { n, 6, 7 };                  //@ sees tall: 1 3 8 9 3 1
  float1x3 row = turned;                       //@ sees whole: -5 1 6 7
  float3x1 column = v.wzy;                     //@ sees row: 3 9 1
  int64_t big = int64_t(n.x) << 33;            //@ sees column: 4 3 2
  Mode mode = On;                              //@ sees big: -42949672960
  if (!is_low || big > 0) later = 0;           //@ sees mode: 7
  Out[0] = later + tall[n.y].x + v.x + v.y + v.z + v.w + n.y;
}
