// Within its own list, an enum's values are plain numbers.
//@ out u0 int: 5 3 3
RWStructuredBuffer<int> Out : register(u0);
enum Base { None, Count = 2 };
enum Extra { First = Count + 1, Second = First + Count, Larger = First > Count ? First : Count };

[numthreads(1, 1, 1)]
void main() {
  enum class Mask { Read = 1, Write = 2, Both = Read | Write };
  Out[0] = Second;
  Out[1] = Larger;
  Out[2] = (int)Mask::Both;
}
