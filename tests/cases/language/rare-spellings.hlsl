// A subscript called by its name, a name in nested parentheses, and a method whose name only starts like an operator's.
//@ in t1 int: 4 5
//@ out u0 int: 5 7
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t1);
static const int ((Seven)) = 7;
struct Source { int operator$(int (x), int y) { return x + y; } };

[numthreads(1, 1, 1)]
void main() {
  Source source;
  Out.operator[](0) = In.operator[](1);
  int ((pair))[2] = { Seven, 0 };
  Out[1] = source.operator$(pair[0], pair[1]);
}
