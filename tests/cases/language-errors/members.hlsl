struct Twice {
  void f();
  void f() {} //@ error: already declared in this struct
  static int Twice; //@ error: only a field can have the name of its struct
  static int count = 1; //@ error: gets its value outside the struct
  static void g() const {} //@ error: only a method that is not static can be 'const'
  nointerpolation float h(); //@ error: a method cannot be 'nointerpolation'
  static groupshared int shared_; //@ error: a static member cannot be 'groupshared'
  int x;
  struct { int x; }; //@ error: 'x' is already defined
  void later();
};
void Twice::later(); //@ error: needs a body
namespace elsewhere { void Twice::later() {} } //@ error: only in a namespace around it

struct Operators {
  int operator[](int a, int b); //@ error: wrong number of parameters
  static int operator+(int a); //@ error: cannot be static
  int operator-(int a = 1); //@ error: cannot have default arguments
  int operator int(); //@ error: no type may come before it
  int operator*; //@ error: an operator must be a method
};

interface Light {
  float strength();
  float colour; //@ error: an interface can hold only methods
};
class Dark : Light {};
class Lamp : Light, Light { float strength() { return 1; } }; //@ error: already a base
static Dark dark; //@ error: does not define 'strength'
static Lamp lamp;
struct Ray : RayDesc {}; //@ error: cannot inherit
struct { int x; }; //@ error: a struct with no name must be a member
struct Result { int x; } forgotten(); //@ error: is a ';' missing?

[numthreads(1, 1, 1)]
void main() {
  struct Local { static int count; }; //@ error: a struct in a function can hold no static variable
}
