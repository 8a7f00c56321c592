//@ args: -T lib_6_8
//@ only: dxil
[earlydepthstencil]
[WaveSize(64)] //@ error: only a compute shader
void shade() {}
