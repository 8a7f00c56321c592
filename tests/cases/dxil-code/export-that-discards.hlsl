//@ only: dxil
//@ args: -T lib_6_3
export void cut(float alpha) { clip(alpha); } //@ error: only an entry point can do this
