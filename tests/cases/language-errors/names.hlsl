int value;
typedef int value; //@ error: 'value' is already defined
namespace space { int value; namespace inner {} }
void space(); //@ error: 'space' is already defined
typedef int Count;
typedef const int Count; //@ error: 'Count' is already defined
float half; //@ error: the name of a built-in type
struct RayDesc { int x; }; //@ error: the name of a built-in type

enum Colour { Red };
enum Colour { Green }; //@ error: 'Colour' is already defined
struct Colour wrong; //@ error: 'Colour' is not a struct
enum Early; //@ error: cannot be declared before it is defined
enum Full : int { Last = 0x7fffffff, Beyond }; //@ error: does not fit

struct Holder { static int member; };
using space::value; //@ error: 'value' is already defined
using space::inner; //@ error: write 'using namespace'
using Holder::member; //@ error: a base's member in a struct
using space; //@ error: needs a qualified name

void outward();
static void outward() {} //@ error: was declared without 'static'
extern void external(); //@ error: a function cannot be 'extern'
void repeats(int a, int a); //@ error: 'a' is already defined
template <typename T> void hides(int T) {} //@ error: already a parameter of the template
template <typename T> struct Fixed { const T field; }; //@ error: a field cannot be 'const'
template <typename T> typedef T Same; //@ error: a 'typedef' cannot be a template

void narrow(out float x) { x = 1; }
void passes(float4 wide) { narrow(wide); } //@ error: cannot write to 'float4'
static int letters = 'ab'; //@ error: holds one character

typedef RayQuery<0> NoQueries[0]; //@ error: cannot have a length of zero

[numthreads(1, 1, 1)] void main() {}
