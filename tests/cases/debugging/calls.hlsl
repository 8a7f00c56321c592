// Inlined functions are frames of their own, with their parameters, `this` and the statics.
//@ in u0 int: 2
//@ out u1 int: 4 9 7 5 2 12
RWStructuredBuffer<int> In : register(u0);
RWStructuredBuffer<int> Out : register(u1);

static int calls = 0;
static int2 start = In[0];
groupshared int seen[2];

int square(int x) {
  calls++;                    //@ sees x: 2 ; 3 //@ sees calls: 0 ; 1
  return x * x;               //@ stack: square main ; square next_square main
}

int next_square(int x) {
  return square(x + 1);       //@ sees x: 2 //@ sees first: none
}

void grow(inout int value, out int old) {
  static int late = value + 1;
  old = value;                //@ sees value: 4 //@ sees late: 5
  value += 3;                 //@ sees old: 4
  seen[0] = old + late;       //@ sees value: 7
}

struct Counter {
  int total;
  int step;
  void advance() {
    total += step;            //@ sees this: 2 3
    seen[1] = total;          //@ sees this: 5 3
  }
};

void twice(inout int element) {
  element *= 2;
  Out[5] = element;           //@ sees element: 12
}

[numthreads(1, 1, 1)]
void main() {
  int first = square(start.x);
  Out[0] = first;             //@ sees first: 4 //@ sees x: none //@ sees start: 2 2
  Out[1] = next_square(start.y);
  int old;
  grow(first, old);
  Counter counter = { start.x, 3 };  //@ sees first: 7 //@ sees old: 4
  counter.advance();
  Out[2] = first;             //@ sees counter: 5 3
  Out[3] = seen[first & 1];
  Out[4] = calls;
  int list[3] = { 4, 5, 6 };
  twice(list[start.x]);
  seen[0] = list[first & 1];  //@ sees list: 4 5 12
}
