// The validator sorts a long signature's rows unstably, and compares the result with ours.
//@ only: dxil
//@ args: -T vs_6_0
#define FOUR(n) float a##n : A##n##0; float b##n : A##n##1; float c##n : A##n##2; float d##n : A##n##3;
struct Out { FOUR(1) FOUR(2) FOUR(3) FOUR(4) FOUR(5) FOUR(6) FOUR(7) FOUR(8) FOUR(9) };

Out main() { return (Out)1; }
