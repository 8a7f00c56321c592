//@ args: -T cs_6_2
//@ in t0 uint: 7 8 9 10 11 12 13 14 15 16
//@ out u1 uint: 1 8 9 10 11 12 13 14 15 16   10 13 16 1   9   1 3 2 4
struct Record {
  bool flag;
  uint2x2 by_columns;
  row_major uint2x2 by_rows;
  uint tail[1];
};
ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Record record = In.Load<Record>(0);
  Out.Store(0, record);
  Out.Store4(40, uint4(record.by_columns._m01, record.by_rows._m01, record.tail[0], record.flag));
  Out.Store(56, In.Load<column_major uint2x2>(0)._m01);
  Out.Store(60, uint2x2(1, 2, 3, 4));
}
