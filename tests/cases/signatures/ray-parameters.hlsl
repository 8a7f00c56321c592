//@ args: -T lib_6_7
//@ only: dxil
struct Payload { float t; };
struct [raypayload] Marked { float t : read(caller) : write(closesthit); };
struct Nothing {};

[shader("miss")] void unmarked(inout Payload payload) {} //@ error: must be declared '[raypayload]'
[shader("closesthit")] void empty(inout Marked payload, Nothing attributes) {} //@ error: cannot be empty
[shader("raygeneration")] void given(Payload payload) {} //@ error: takes no parameters
