//@ in t0 int: 3
//@ out u1 int: 8 3 13 6 1 2 7 -1
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct Base {
  int value;
  static int count;
  // A method sees the members that are declared after it.
  int get() { return value * Scale; }
  static const int Scale = 1;
};
int Base::count = 1;

struct Derived : Base {
  int value;
  int get() { return Base::get() + value; }
  void add(int amount = 10) { Base::value += amount; }
  Derived operator+(Derived other) {
    Derived total = { Base::value + other.Base::value, 0 };
    return total;
  }
  bool operator==(int other) { return value == other; }
};

struct Packed {
  uint low : 3;
  int high : 4;
};

[numthreads(1, 1, 1)]
void main() {
  Derived derived = { In[0], 5 };
  Out[0] = derived.get();
  Out[1] = ((Base)derived).get();
  Derived copy = derived;
  copy.add();
  Out[2] = copy.Base::value;
  Out[3] = (derived + derived).get();
  Out[4] = derived == 5;
  Out[5] = ++derived.count;
  Packed packed = { In[0] + 12, 15 };
  Out[6] = packed.low;
  Out[7] = packed.high;
}
