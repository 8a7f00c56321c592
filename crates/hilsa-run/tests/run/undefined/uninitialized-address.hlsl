RWStructuredBuffer<uint> Out;

struct Cursor { uint first, last; };

[numthreads(1, 1, 1)]
void main() {
  Cursor cursor;
  cursor.first = Out[0];
  // Copying what is uninitialised is no fault.
  Cursor copy = cursor;
  Out[WRONG ? copy.last : copy.first] = 1; //@ error: uninitialized value decides this address
}
