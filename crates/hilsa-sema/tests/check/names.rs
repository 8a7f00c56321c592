//! What an observer learns of each kind of name.

use hilsa_sema::observer::{Detail, Role};
use hilsa_sema::tree::Constant;
use hilsa_syntax::Bump;

use crate::analyze;

/// Each row is a line, a name on it, and everything that is reported there.
#[track_caller]
fn assert_reported(source: &str, expected: &[(u32, &str, &[&str])]) {
    let arena = Bump::new();
    let analysis = analyze(&arena, source);
    assert_eq!(analysis.errors, [""; 0]);
    for &(line, name, descriptions) in expected {
        assert_eq!(analysis.at(line, name), descriptions, "'{name}' on line {line}");
    }
}

#[test]
fn variables_and_their_shadows() {
    let source = "cbuffer Scene { float4 x; };
        float f(int x) {
            float y = x;
            { const uint x = 2;
              static bool seen = x; }
            float z[] = { y, ::x.w };
            return z[0];
        }";
    assert_reported(
        source,
        &[
            (1, "Scene", &["Declaration Buffer void @1"]),
            (1, "x", &["Declaration Global float4 @1"]),
            (2, "x", &["Declaration Parameter int @2"]),
            (3, "x", &["Use Parameter int @2"]),
            (3, "float", &["Use BuiltinType float"]),
            (5, "x", &["Use Local uint @4"]),
            (5, "seen", &["Declaration Local bool @5"]),
            (6, "x", &["Use Global float4 @1"]),
            (6, "w", &["Use Swizzle float"]),
            (6, "z", &["Declaration Local float[2] @6"]),
        ],
    );
}

#[test]
fn a_call_names_the_chosen_overload_by_its_first_declaration() {
    let source = "int g(int);
        float g(float a) { return a; }
        int g(int a) { return a; }
        void f() { g(1.5f);
                   g(1); }";
    assert_reported(
        source,
        &[
            (3, "g", &["Declaration Function int @1"]),
            (4, "g", &["Use Function float @2"]),
            (5, "g", &["Use Function int @1"]),
        ],
    );
}

#[test]
fn members_types_and_qualifiers() {
    let source = "namespace a { struct Base { int n; int get(); };
        enum class Mode { Off, On }; }
        typedef a::Base Alias;
        struct Derived : Alias { int twice() { return n + get(); } };
        int a::Base::get() { return 1; }
        int f(Derived d) { return d.n + (int)a::Mode::On; }";
    assert_reported(
        source,
        &[
            (3, "a", &["Use Namespace void @1"]),
            (3, "Base", &["Use Struct a::Base @1"]),
            (4, "Alias", &["Use Alias a::Base @3"]),
            (4, "n", &["Use Field int @1"]),
            (4, "get", &["Use Method int @1"]),
            (5, "get", &["Declaration Method int @1"]),
            (6, "n", &["Use Field int @1"]),
            (6, "Mode", &["Use Enum a::Mode @2"]),
            (6, "On", &["Use Enumerator a::Mode @2"]),
        ],
    );
}

#[test]
fn built_ins() {
    let source = "Texture2D<float2> t;
        float2 f() { return hlsl::abs(t.Load(0)) + t.mips[0][uint2(RAY_FLAG_NONE, 0)]; }";
    assert_reported(
        source,
        &[
            (2, "hlsl", &["Use Namespace void"]),
            (2, "abs", &["Use Intrinsic float2"]),
            (2, "Load", &["Use BuiltinMethod Texture2D<float2>"]),
            (2, "mips", &["Use Field void"]),
            (2, "RAY_FLAG_NONE", &["Use Global uint"]),
        ],
    );
}

#[test]
fn a_template_is_reported_once_for_each_instance() {
    let source = "template<typename T, int N> struct Box {
            T items[N]; };
        template<typename U> U first(Box<U, 2> box) {
            return box.items[0]; }
        float f(Box<int, 2> a, Box<float, 2> b) { return first(a) +
            first(b); }";
    assert_reported(
        source,
        &[
            (1, "T", &["Declaration TemplateParameter void @1"]),
            (2, "T", &["Use TemplateParameter float @1", "Use TemplateParameter int @1"]),
            (2, "N", &["Use TemplateParameter int @1"]),
            (4, "items", &["Use Field float[2] @2", "Use Field int[2] @2"]),
            (5, "Box", &["Use Template void @1"]),
            (5, "first", &["Use Function int @3"]),
            (6, "first", &["Use Function float @3"]),
        ],
    );
}

#[test]
fn a_failed_substitution_reports_nothing_but_the_structs_that_it_defined() {
    let source = "template<typename T> struct Traits { T value; };
        template<typename T> typename Traits<T>::Missing pick(T a) { return a; }
        int pick(int a) { return a; }
        int f() { return pick(1.5f); }";
    assert_reported(
        source,
        &[
            (1, "value", &["Declaration Field float @1"]),
            (2, "Traits", &[]),
            (2, "a", &[]),
            (4, "pick", &["Use Function int @3"]),
        ],
    );
}

#[test]
fn a_constant_comes_with_its_value() {
    let arena = Bump::new();
    let analysis = analyze(&arena, "enum { A = 3, B }; int f() { return B; }");
    let used = analysis.occurrences.iter().find(|it| it.role == Role::Use && analysis.text(it.span) == "B");
    assert!(matches!(used.map(|it| it.referent.detail), Some(Detail::Value([Constant::Int(4)]))));
}
