// An entry point of a library runs the initialisers that it needs, through other statics too, and those with effects.
//@ only: dxil
//@ args: -T lib_6_3 -Od
//@ dxil 2: call .*bufferLoad
//@ dxil 2: call .*bufferUpdateCounter
Buffer<float> In;
RWStructuredBuffer<float> Counted;
struct Payload { float value; };

static float first = In[0];
static float doubled = 2 * first;
static float second = In[1];
static uint ticket = Counted.IncrementCounter();

[shader("miss")] void one(inout Payload payload) { payload.value = doubled; }
[shader("miss")] void two(inout Payload payload) { payload.value = second; }
