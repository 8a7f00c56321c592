//@ only: dxil
//@ args: -T lib_6_3
export void cut(float alpha) { clip(alpha); } //@ error: does what only an entry point can
