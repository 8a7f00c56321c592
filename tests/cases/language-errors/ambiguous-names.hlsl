namespace one { static int level; struct Tag { int id; }; int count(); static int top; }
namespace two { static int level; struct Tag { int id; }; static int count; }
namespace both { using namespace one; using namespace two; }
static int top;
using namespace both;

[numthreads(1, 1, 1)]
void main() {
  level = 1; //@ error: 'level' is ambiguous
  both::level = 1; //@ error: 'level' is ambiguous
  top = 1; //@ error: 'top' is ambiguous
  Tag tag; //@ error: 'Tag' is ambiguous
  count(); //@ error: 'count' is ambiguous
  one::level = ::top;
}
