// The declared size is that of the call that is left after optimisation.
//@ only: dxil
//@ args: -T as_6_5
//@ dxil: = !\{![0-9]+, i32 36\}
struct Small { float a; };
struct Large { float a[9]; };

void dispatch(bool small) {
  Small a = (Small)0;
  Large b = (Large)0;
  if (small) DispatchMesh(1, 1, 1, a);
  else DispatchMesh(1, 1, 1, b);
}

[numthreads(1, 1, 1)]
void main() { dispatch(false); }
