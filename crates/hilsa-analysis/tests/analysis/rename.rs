//! What a rename reaches, what it leaves, and when it refuses.

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

fn check(project: &str, expected: Expect) {
    let mut fixture = Fixture::new(project);
    let edits = fixture.ask(|document, cursor| document.rename(cursor, "NEW"));
    expected.assert_eq(&fixture.edited(&edits.unwrap().edits));
}

fn refusal(project: &str, new_name: &str) -> String {
    Fixture::new(project).ask(|document, cursor| document.rename(cursor, new_name)).unwrap_err().to_string()
}

#[test]
fn shadows_other_fields_comments_and_semantics_are_left() {
    check(
        "struct S { int x; };\nint f(S s, int $x : x) { { int x = 1; x++; } /* x */ return x + s.x; }",
        expect![[r#"
            /main.hlsl:
            struct S { int x; };
            int f(S s, int NEW : x) { { int x = 1; x++; } /* x */ return NEW + s.x; }
        "#]],
    );
    check(
        "struct A { int $n; }; struct B { int n; };\nint f(A a, B b, int n) { return a.n + b.n + n; }",
        expect![[r#"
            /main.hlsl:
            struct A { int NEW; }; struct B { int n; };
            int f(A a, B b, int n) { return a.NEW + b.n + n; }
        "#]],
    );
}

#[test]
fn every_file_and_overload_is_reached() {
    let project = "//- /a.hlsl -T lib_6_6
        #include \"h.h\"
        int a() { return $mix(1) + n::mix(1); }
        //- /b.hlsl -T lib_6_6
        #include \"h.h\"
        float mix(float x) { return MIX(x); }
        //- /unrelated.hlsl -T lib_6_6
        int mix(int x) { return x; }
        //- /h.h
        int mix(int x) { return x; }
        float mix(float);
        template<typename T> T mix(T x, T y) { return mix(x); }
        namespace n { int mix(int x); }
        #define MIX(x) mix(x)";
    check(
        project,
        expect![[r#"
        /a.hlsl:
        #include "h.h"
        int a() { return NEW(1) + n::mix(1); }
        /b.hlsl:
        #include "h.h"
        float NEW(float x) { return MIX(x); }
        /h.h:
        int NEW(int x) { return x; }
        float NEW(float);
        template<typename T> T NEW(T x, T y) { return NEW(x); }
        namespace n { int mix(int x); }
        #define MIX(x) NEW(x)
    "#]],
    );
}

#[test]
fn every_permutation_is_reached() {
    let project = "//- /a.hlsl -T lib_6_6
        //- /a.hlsl -T lib_6_6 -D HALF
        struct Other { int tint; };
        struct S {
        #ifdef HALF
        half tint;
        #else
        float $tint;
        #endif
        };
        float f(S s, Other o) { return s.tint + o.tint; }";
    check(
        project,
        expect![[r#"
        /a.hlsl:
        struct Other { int tint; };
        struct S {
        #ifdef HALF
        half NEW;
        #else
        float NEW;
        #endif
        };
        float f(S s, Other o) { return s.NEW + o.tint; }
    "#]],
    );
}

#[test]
fn code_that_no_unit_reads_is_reached_where_nothing_else_could_be_meant() {
    let project = "#define DROP(x)
        void f(float2 v) {
        #if 0
        half x = 0;
        #else
        float $x = 0;
        #endif
        DROP(x);
        #if 0
        x = v.x > 0 ? 1 : x;
        #endif
        }
        void g(int x) { DROP(x); }";
    check(
        project,
        expect![[r#"
        /main.hlsl:
        #define DROP(x)
        void f(float2 v) {
        #if 0
        half NEW = 0;
        #else
        float NEW = 0;
        #endif
        DROP(NEW);
        #if 0
        NEW = v.x > 0 ? 1 : NEW;
        #endif
        }
        void g(int x) { DROP(x); }
    "#]],
    );
    check(
        "struct S { int $size; };\ntemplate<typename T> int f(T t) { return t.size; }",
        expect![[r#"
        /main.hlsl:
        struct S { int NEW; };
        template<typename T> int f(T t) { return t.NEW; }
    "#]],
    );
    check(
        "void $patch() {}\n[patchconstantfunc(\"patch\")] void hull() {}",
        expect![[r#"
        /main.hlsl:
        void NEW() {}
        [patchconstantfunc("NEW")] void hull() {}
    "#]],
    );
}

#[test]
fn each_shaders_own_declaration_of_what_a_header_uses_is_reached() {
    let project = "//- /a.hlsl -T lib_6_6
        float $load() { return 1; }
        #include \"h.h\"
        //- /b.hlsl -T lib_6_6
        float load() { return 2; }
        #include \"h.h\"
        //- /h.h
        float f() { return load(); }";
    check(
        project,
        expect![[r#"
        /a.hlsl:
        float NEW() { return 1; }
        #include "h.h"
        /b.hlsl:
        float NEW() { return 2; }
        #include "h.h"
        /h.h:
        float f() { return NEW(); }
    "#]],
    );
}

#[test]
fn branches_that_no_unit_takes_are_renamed_by_meaning() {
    let project = "struct A { int $n; };
        #if defined(X)
        struct B { int n; };
        #endif
        #ifndef X
        #elif Y > 1
        int f(A a, B b) { return a.n + b.n; }
        #else
        #if Z
        int g(A a, B b) { return b.n + a.n; }
        #endif
        #endif";
    check(
        project,
        expect![[r#"
        /main.hlsl:
        struct A { int NEW; };
        #if defined(X)
        struct B { int n; };
        #endif
        #ifndef X
        #elif Y > 1
        int f(A a, B b) { return a.NEW + b.n; }
        #else
        #if Z
        int g(A a, B b) { return b.n + a.NEW; }
        #endif
        #endif
    "#]],
    );
    check(
        &project.replace('$', "").replace("+ b.n", "+ b.$n"),
        expect![[r#"
        /main.hlsl:
        struct A { int n; };
        #if defined(X)
        struct B { int NEW; };
        #endif
        #ifndef X
        #elif Y > 1
        int f(A a, B b) { return a.n + b.NEW; }
        #else
        #if Z
        int g(A a, B b) { return b.n + a.n; }
        #endif
        #endif
    "#]],
    );
    let project = "//- /a.hlsl -T lib_6_6
        #ifdef X
        #include \"x.h\"
        #else
        #include \"y.h\"
        #endif
        int f() { return $g(); }
        //- /x.h
        int g() { return 1; }
        //- /y.h
        int g() { return 2; }";
    check(
        project,
        expect![[r#"
        /a.hlsl:
        #ifdef X
        #include "x.h"
        #else
        #include "y.h"
        #endif
        int f() { return NEW(); }
        /x.h:
        int NEW() { return 1; }
        /y.h:
        int NEW() { return 2; }
    "#]],
    );
}

#[test]
fn a_redefinition_that_only_an_assumption_causes_is_no_obstacle() {
    let project = "#ifdef GLSL\nint g() { return 1; }\n#endif\n#ifndef CPU\nint $g() { return 2; }\n#endif";
    check(
        project,
        expect![[r#"
        /main.hlsl:
        #ifdef GLSL
        int g() { return 1; }
        #endif
        #ifndef CPU
        int NEW() { return 2; }
        #endif
    "#]],
    );
}

#[test]
fn mentions_that_may_be_meant_are_left_and_reported() {
    for project in [
        "struct A { int $n; }; struct B { int n; };\n#define N(x) x.n",
        "int f(int $scale) { return S(1); }\n#define S(x) x * scale",
        "void $hit() {}\nTriangleHitGroup group = { \"\", \"hit\" };",
    ] {
        let renaming = Fixture::new(project).ask(|document, cursor| document.rename(cursor, "NEW")).unwrap();
        assert_eq!((renaming.edits.len(), renaming.doubts), (1, vec!["main.hlsl:2".to_owned()]), "{project}");
    }
}

#[test]
fn macros_and_their_parameters() {
    let project = "//- /a.hlsl -T lib_6_6
        #define $FAST
        #include \"h.h\"
        //- /b.hlsl -T lib_6_6
        #define FAST
        #include \"h.h\"
        #undef FAST
        //- /h.h
        int x;
        #if defined(FAST)
        #elif FAST
        #endif";
    check(
        project,
        expect![[r#"
        /a.hlsl:
        #define NEW
        #include "h.h"
        /b.hlsl:
        #define NEW
        #include "h.h"
        #undef NEW
        /h.h:
        int x;
        #if defined(NEW)
        #elif NEW
        #endif
    "#]],
    );
    check(
        "#define A($x) x + #x\n#define B(x) x\nint x = B(1);",
        expect![[r#"
        /main.hlsl:
        #define A(NEW) NEW + #NEW
        #define B(x) x
        int x = B(1);
    "#]],
    );
    check(
        "#define DECLARE(name) Texture2D name\nDECLARE(albedo);\nvoid f() { $albedo.Load(0); }",
        expect![[r#"
        /main.hlsl:
        #define DECLARE(name) Texture2D name
        DECLARE(NEW);
        void f() { NEW.Load(0); }
    "#]],
    );
}

#[test]
fn types_and_template_parameters() {
    check(
        "struct $S; struct S { S m(); }; S S::m() { return (S)0; }\ntemplate<typename T> void f(S s, T t) {}",
        expect![[r#"
            /main.hlsl:
            struct NEW; struct NEW { NEW m(); }; NEW NEW::m() { return (NEW)0; }
            template<typename T> void f(NEW s, T t) {}
        "#]],
    );
    check(
        "template<typename $T> struct A { T x; }; template<typename T> T f(A<T> a);",
        expect![[r#"
        /main.hlsl:
        template<typename NEW> struct A { NEW x; }; template<typename T> T f(A<T> a);
    "#]],
    );
}

#[test]
fn broken_code_is_renamed() {
    check(
        "void f() { int $x; x.; g(x,\nx = 1;",
        expect![[r#"
        /main.hlsl:
        void f() { int NEW; NEW.; g(NEW,
        NEW = 1;
    "#]],
    );
}

#[test]
fn captures_and_collisions_are_refused() {
    let refusals = [
        refusal("int g; int f(int $a) { return a + g; }", "g"),
        refusal("int $g; int f(int a) { return a + g; }", "a"),
        refusal("void f() { int $a; int b; }", "b"),
        refusal("#define M m\nvoid f() { int $a; }", "M"),
        refusal("#define $A\n#ifdef B\n#endif", "B"),
        refusal("void $f(int x); void g(float x);", "g"),
        refusal("float $f(float x) { return x; } float g() { return f(1); }", "abs"),
        refusal(
            "//- /a.hlsl -T lib_6_6\n#include \"h.h\"\n//- /b.hlsl -T lib_6_6\n#include \"h.h\"\nint b;\n//- /h.h\nint $a;",
            "b",
        ),
        refusal(
            "struct A { int $n; }; struct B { int n; };\ntemplate<typename T> int f(T t) { return t.n; }\nint g(A a, B b) { return f(a) + f(b); }",
            "m",
        ),
        refusal("#define PAIR(x) int x, x##_too\nPAIR($a); int f() { return a_too; }", "b"),
        refusal("#define PAIR(x) int x, x##_too\nPAIR(a); int f() { return $a_too; }", "b"),
        refusal("//- /a.hlsl -T lib_6_6 -D N\nint x = $N;", "M"),
        refusal("int f() { return $abs(1); }", "g"),
        refusal("#define SCALE($x) x * gain", "gain"),
        refusal("int $gain;\n#define SCALE(x) x * gain", "x"),
        refusal("int g; void f(int $a) {\n#if 0\ng = 1;\n#endif\n}", "g"),
        refusal("int $a;\n#ifdef X\nint b;\n#endif", "b"),
        refusal("#ifdef X\n#define B 1\n#endif\nint f(int $a) { return a; }", "B"),
        refusal("//- /a.hlsl -T lib_6_6\n//- /a.hlsl -T lib_6_6 -D Q=2\n#ifndef Q\n#define $Q 0\n#endif", "R"),
        refusal("int $a;", "for"),
        refusal("int $a;", "float2"),
        refusal("int $a;", "a b"),
        refusal("int a; // $a", "b"),
    ];
    expect![[r#"
        the name at main.hlsl:1 would then mean something else
        the name at main.hlsl:1 would then mean something else
        it would cause an error at main.hlsl:1: 'b' is already defined
        the name at main.hlsl:2 would then mean something else
        the name at main.hlsl:2 would then mean something else
        there is already a function named 'g' in the same scope
        the name at main.hlsl:1 would then mean something else
        it would cause an error at b.hlsl:2: 'b' is already defined
        the 'n' at main.hlsl:2 also stands for something else
        it would cause an error at main.hlsl:2: undeclared identifier 'a_too'; did you mean 'b_too'?
        'a_too' cannot be renamed: a macro pastes its name together
        'N' cannot be renamed: the flags define it
        'abs' cannot be renamed: it is built in
        'gain' is already used at main.hlsl:1
        'x' is already used at main.hlsl:2
        'g' is already used at main.hlsl:3
        it would cause an error at main.hlsl:3: 'b' is already defined
        it would cause an error at main.hlsl:4: expected ')', found '1'
        'Q' cannot be renamed: the flags define it
        'for' is a keyword
        'float2' is a built-in type
        'a b' is not a name
        there is no declared name here
    "#]]
    .assert_eq(&crate::fixture::lines(refusals));
}
