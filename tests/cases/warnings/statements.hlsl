// Values that are not used, changes in no stated order, and switches.
#define IGNORE(x) (x + 0)
RWStructuredBuffer<uint> Out : register(u0);
enum Mode { Off, On, Auto };
static uint missing(); //@ warning: can only be defined here
uint unused() { return missing(); }
uint work() { return Out[9]++; }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x, j = id.y;
  i + 1;                 //@ warning: is not used
  i == j;                //@ warning: this comparison is not used
  saturate(1.0f * i);    //@ warning: is not used
  Out.Load(i);           //@ warning: is not used
  (void)i;
  work();
  i && work();
  Out.IncrementCounter();
  IGNORE(i);
  Out[0] = sizeof(i++);  //@ warning: does not run its operand

  Out[i] = i++;          //@ warning: changes 'i' and also uses it
  j = j++;               //@ warning: changes 'j' and also uses it
  Out[1] = i++ + j++;
  Out[2] = i++ && i;
  j = min(j++, 4);

  switch (i > 1) { case 0: break; }                 //@ warning: on a 'bool'
  switch ((Mode)i) { case Off: case On: break; }    //@ warning: no case for 'Auto'
  switch ((Mode)i) { case Off: default: break; }
  switch ((int)(Mode)i) { case 0: break; }
  switch (3) { case 1: break; }                     //@ warning: is always 3
}
