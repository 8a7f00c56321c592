// Operators whose precedence surprises.
#define ASSERT(condition) if (!(condition)) Out[0] = 0
#define EITHER(a, b, c) a && b || c
RWStructuredBuffer<uint> Out : register(u0);

uint2 pair() { return (1, 2); } //@ warning: comma operator

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x, j = id.y;
  bool a = i, b = j, c = id.z;
  Out[1] = a && b || c;       //@ warning: '&&' is applied before '||'
  Out[2] = a || b && c;       //@ warning: '&&' is applied before '||'
  Out[3] = (a && b) || c;
  Out[4] = 1 && b || c;
  Out[5] = a && b || 0;
  Out[6] = EITHER(a, b, c);
  ASSERT(a && b || c);
  Out[7] = i & 3 | j;         //@ warning: '&' is applied before '|'
  Out[8] = i & 3 == 3;        //@ warning: '==' is applied before '&'
  Out[9] = i == 1 & j == 1;
  Out[10] = i << j + 1;       //@ warning: '+' is applied before '<<'
  Out[11] = i + a ? 1 : 2;    //@ warning: '+' is applied before '?:'
  Out[12] = i * j ? 1 : 2;
  Out[13] = ((uint2)(i, j)).x; //@ warning: comma operator
  if (i = j) Out[14] = 0;     //@ warning: this condition assigns
  if ((i = j)) Out[15] = 0;
  if ((i == j)) Out[16] = 0;  //@ warning: a second pair of parentheses
  if ((1 == j)) Out[17] = 0;
  do {} while (i = 0);        //@ warning: this condition assigns
}
