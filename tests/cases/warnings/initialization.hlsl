// Locals and `out` parameters that have no value.
RWStructuredBuffer<uint> Out : register(u0);

void never(out uint x) {}                                   //@ warning: without writing 'x'
void one_arm(out uint x, bool c) { if (c) x = 1; }          //@ warning: without writing 'x'
void early(out uint x, bool c) { if (c) return; x = 1; }    //@ warning: without writing 'x'
void added(out uint x) { x += 1; }                          //@ warning: read here before it is written
void search(out uint x) {                                   //@ warning: without writing 'x'
  for (uint i = 0; i < 4; i++) if (Out[i]) { x = i; break; }
}
void either(out uint x, bool c) { if (c) x = 1; if (!c) x = 2; }
void turns(out uint x, uint n) { for (uint i = 0; i < n; i++) x = i; }
void passed_on(out uint x) { InterlockedAdd(Out[0], 1, x); }
void ignores(inout uint x) {}

[numthreads(1, 1, 1)]
void main(uint n : SV_GroupIndex) {
  uint sum, count, scale, previous, first, most, dead, spare;
  for (uint i = 0; i < n; i++) {
    sum += Out[i];                   //@ warning: 'sum' is uninitialized
    if (Out[i]) count++;             //@ warning: 'count' is uninitialized
    if (i > 0) Out[i] = previous + n;
    previous = Out[i];
    most = i == 0 ? n : max(most, Out[i]);
    if (i == 0) { first = n; continue; }
    Out[i] += first;
  }
  uint itself = itself + n;          //@ warning: 'itself' is uninitialized
  uint unseen = dead + n;
  ignores(spare);
  Out[0] = sum + count + itself + most + (false ? dead : n);
  Out[1] = n * scale;                //@ warning: 'scale' is uninitialized
}
