//@ args: -T lib_6_8
//@ only: dxil
[WaveSize(48)] void odd(); //@ error: a power of two
[WaveSize(32, 16)] void reversed(); //@ error: must come first
[WaveSize(16, 32, 64)] void outside(); //@ error: within the range
[outputcontrolpoints(0)] void pointless(); //@ error: must be from 1 to 32
[shader("pixel")] [WaveSize(32)] void waves() {} //@ error: a pixel shader cannot have the attribute
[shader("pixel")] [NodeLaunch("thread")] void node() {} //@ error: the attributes of a node
float spaced : register(c1, space1); //@ error: cannot have a space of its own
Texture2D before : register(t1[-2]); //@ error: no register at an offset of -2

struct [raypayload] Inner { int x : read(caller) : write(miss); };
struct [raypayload] Payload { //@ error: not every field
  int bare; //@ error: needs 'read(…)' and 'write(…)'
  Inner qualified : read(caller) : write(miss); //@ error: is a payload itself
  Inner inner;
};
[shader("miss")] void miss(inout Payload payload) {}

struct Material { Texture2D colour : register(t2); }; //@ error: a field cannot have a register
Material material;
