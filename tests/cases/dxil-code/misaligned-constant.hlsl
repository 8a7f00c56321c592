//@ only: dxil
//@ args: -T vs_6_0
tbuffer Block { uint64_t2 pair : packoffset(c4.y); }

uint main() : OUT { return (uint)pair.y; } //@ error: no multiple of its scalars' size
