// A debugger stops at the statements that run, and sees the values of the path that was taken.
//@ in u0 int: 3
//@ out u1 int: 3 30 5 12
RWStructuredBuffer<int> In : register(u0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  const int count = In[0];
  int sum = 0;
  for (int i = 0; i < count; i++) {
    int before = sum;       //@ sees i: 0 ; 1 ; 2 //@ sees sum: 0 ; 0 ; 1
    sum = before + i;       //@ sees before: 0 ; 0 ; 1
  }
  Out[0] = sum;             //@ sees sum: 3 //@ sees before: none //@ sees i: none

  int chosen = 10;
  if (sum > count) {
    chosen = 20;            //@ stack:
    Out[1] = 0;
  } else {
    Out[1] = chosen;        //@ sees chosen: 10
    chosen = 30;
  }
  Out[1] = chosen;          //@ sees chosen: 30

  {
    int count = 5;
    sum = count;            //@ sees count: 5
  }
  Out[2] = sum;             //@ sees count: 3 //@ sees sum: 5

  [unroll] for (int turn = 1; turn < 3; turn++) {
    sum += turn;            //@ sees turn: 1 ; 2 //@ sees sum: 5 ; 6
  }
  switch (count) {
    case 2:
      sum = 0;              //@ stack:
      break;
    case 3:
      sum += count;         //@ sees sum: 8
    default:
      sum++;                //@ sees sum: 11
  }
  Out[3] = sum;             //@ sees sum: 12
}
