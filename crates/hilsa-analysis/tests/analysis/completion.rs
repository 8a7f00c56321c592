//! Completion and signature help, mostly in code that does not parse.

use expect_test::{Expect, expect};

use crate::fixture::{Fixture, lines};

fn labels(project: &str) -> Vec<String> {
    Fixture::new(project)
        .ask(|document, cursor| document.completions(cursor))
        .items
        .into_iter()
        .map(|it| it.label)
        .collect()
}

/// A label after `!` must be absent.
#[track_caller]
fn offers(project: &str, expected: &str) {
    let labels = labels(project);
    for wanted in expected.split(' ') {
        let is_offered = labels.iter().any(|label| label == wanted.trim_start_matches('!'));
        assert_eq!(is_offered, !wanted.starts_with('!'), "{wanted} in {project}");
    }
}

#[test]
fn locals_come_first_and_only_those_in_scope() {
    let project = "float global; void f(int parameter) { { int hidden; } int local; $ int later; }";
    assert_eq!(labels(project)[..3], ["local", "parameter", "global"]);
    offers(project, "f saturate float3 Texture2D return RAY_FLAG_NONE !hidden !later");
}

#[test]
fn a_skipped_branch_is_completed_as_if_it_were_taken() {
    let project =
        "struct S { int a;\n#ifdef X\nint b;\n#endif\n};\nvoid f(S s) {\n#ifdef X\nint inner; HERE\n#endif\n}";
    offers(&project.replace("HERE", "s.$"), "a b");
    offers(&project.replace("HERE", "$"), "inner s");
}

#[test]
fn nothing_is_offered_for_a_new_name() {
    assert_eq!(labels("void f() { float na$ }"), [""; 0]);
    offers("void f() { const fl$ }", "float");
    offers("void f(triangle fl$", "float");
    offers("struct A {}; struct B : $", "A !SV_Target");
}

#[test]
fn locals_are_found_in_broken_code() {
    for typed in [
        "float a = max(1, lo$\nreturn; }",
        "float a = max(1, min(lo$\nif (true) { }\n}",
        "if (lo$",
        "for (int i = 0; i < $\n}",
        "float a[2] = { 1, $\n}",
        "{ { lo$\n}\nvoid g() {}",
        "$\nlocal = 2; }",
        "unknown(1, $); }",
        "ID(lo$); }",
        "float a = ID(ID(1 + lo$\nreturn; }",
        "float a = true ? 1 : $; }",
        "local[$\n}",
    ] {
        offers(&format!("#define ID(x) x\nvoid f() {{\nint local;\n{typed}"), "local ID");
    }
}

#[test]
fn members_follow_a_dot() {
    let types = "struct B { int x; }; struct S : B { float y; void m(); struct Inner {}; }; ConstantBuffer<B> c;";
    assert_eq!(labels(&format!("{types} void f(S s) {{ s.$\nreturn; }}")), ["x", "y", "m"]);
    assert_eq!(labels(&format!("{types} void f() {{ max(c.$ }}")), ["x"]);
    assert_eq!(labels("void f(float2 v) { v.$ }"), ["x", "y", "xy", "r", "g", "rg"]);
    offers("void f(float3 v) { v.zy$ }", "zy zyx zyz !zyw");
    offers("void f(float2x2 m) { m.$ }", "_m11 _22 !_m22");
    offers("Texture2D t; void f() { t.Sa$(); }", "Sample mips !Append !sample !t");
    offers("void f() { RayQuery<0> q; q.$ }", "Proceed");
    assert_eq!(labels("void f() { float x = 1.$ } // a"), [""; 0]);
}

#[test]
fn templates_that_nothing_uses_are_completed() {
    let types = "template<typename T> struct Box { T item; int count() { return 1; } };";
    offers(&format!("{types} template<typename U, int N> void f(U u) {{ float3 v; $ }}"), "u v U N Box");
    assert_eq!(labels(&format!("{types} template<typename U> void f(Box<U> box) {{ box.$ }}")), ["item", "count"]);
    offers("template<typename T> struct S { T item; void m(int p) { $ } };", "item p T");
}

#[test]
fn qualified_names() {
    assert_eq!(labels("namespace n { int x; struct T {}; } void f() { n::$ }"), ["x", "T"]);
    assert_eq!(labels("enum class E { A, B }; int f() { return (int)E::$; }"), ["A", "B"]);
    offers("//- /a.hlsl -T lib_6_6 -spirv\nvoid f() { vk::$ }", "RawBufferLoad DeviceScope !abs");
}

#[test]
fn types_at_the_top_level() {
    offers("struct Light {}; Li$", "Light cbuffer");
    offers("struct Light {}; StructuredBuffer<$", "Light float4");
    offers("struct Light {}; struct S { $ };", "Light");
    offers("struct Light {}; void f(int a, $", "Light inout");
}

#[test]
fn semantics_and_attributes() {
    offers("struct V { float4 p : $ };", "SV_Position TEXCOORD !abs");
    offers("float4 main(uint id : SV_$) {}", "SV_VertexID");
    offers("float4 main() : $\n{ return 1; }", "SV_Target");
    offers("Texture2D t : $;", "register");
    offers("[$\nvoid main() {}", "numthreads RootSignature !abs");
    offers("void f() { [un$] for (;;) {} }", "unroll");
    offers("[[vk::$]] Texture2D t;", "binding !numthreads");
}

#[test]
fn macros_are_those_defined_at_the_cursor() {
    let project = "//- /a.hlsl -T lib_6_6 -D FLAG
        #include \"h.h\"
        #undef GONE
        #if $
        #endif
        #define LATER
        //- /h.h
        #define GONE
        int x;
        #define KEPT 1
        int y;";
    offers(project, "KEPT FLAG __HLSL_VERSION defined !GONE !LATER !x");
    offers("#define SCALE(factor) a; fa$", "factor");
    offers("#define DROP(x)\nvoid g(int other) {} void f(int own) { DROP(o$); }", "own g !other");
    offers("#$", "include pragma");
    offers("float gain;\n#if 0\nvoid f() { ga$ }\n#endif", "gain");
    assert_eq!(labels("int x; // a $"), [""; 0]);
}

#[test]
fn include_paths() {
    let files = "\n//- /src/near.h\n\n//- /inc/far.h\n\n//- /inc/sub/deep.h\n\n";
    let paths = |typed: &str| labels(&format!("//- /src/a.hlsl -T lib_6_6 -I /inc\n#include {typed}{files}"));
    assert_eq!(paths("\"$\""), ["a.hlsl", "far.h", "near.h", "sub/"]);
    assert_eq!(paths("<sub/d$"), ["deep.h"]);
    assert_eq!(paths("\"../inc/sub/$"), ["deep.h"]);
}

fn check_signatures(project: &str, expected: Expect) {
    let help = Fixture::new(project).ask(|document, cursor| document.signature_help(cursor)).expect("it is in a call");
    let shown = help.signatures.iter().enumerate().map(|(position, signature)| {
        let mut label = signature.label.clone();
        if let Some(range) =
            signature.parameters.get(help.active_parameter).filter(|_| position == help.active_signature)
        {
            label.replace_range(range.clone(), &format!("«{}»", &signature.label[range.clone()]));
        }
        format!("{label} {}", signature.help).trim_end().to_owned()
    });
    expected.assert_eq(&lines(shown));
}

#[test]
fn signature_help_marks_the_overload_and_the_parameter() {
    let functions = "int g(int a);\n// Mixes.\nint g(int a, out int b);\nint g(float a, float b);\nvoid f() {";
    check_signatures(
        &format!("{functions} g(1.5f, $2.5f); }}"),
        expect![[r#"
        int g(int a)
        int g(int a, out int b) Mixes.
        int g(float a, «float b»)
    "#]],
    );
    check_signatures(
        &format!("{functions} g(max(1, 2), float2(1, $\nreturn; }}"),
        expect![[r#"
        int g(int a)
        int g(int a, «out int b») Mixes.
        int g(float a, float b)
    "#]],
    );
}

#[test]
fn signature_help_knows_built_ins_macros_and_templates() {
    check_signatures(
        "void f() { lerp(0, 1,$ }",
        expect![[r#"
        T<> lerp(T<> x, T<> y, «T<> s») The point that is `s` of the way from `x` to `y`, with no clamping. `T` is any floating-point type but double.
    "#]],
    );
    check_signatures(
        "RWByteAddressBuffer b; void f() { b.Load<vector<int, 2> >($); }",
        expect![[r#"
        U Load(«uint address», [out uint status]) Reads a word, or a value of the template argument's type, at a byte address.
    "#]],
    );
    check_signatures(
        "#define LOG(level, ...) level\nvoid f() { LOG(1, 2, $\n}",
        expect![[r#"
        LOG(level, «...»)
    "#]],
    );
    check_signatures(
        "template<typename T> T pick(T a, T b = 0);\nvoid f() { pick(1, $ }",
        expect![[r#"
        template<typename T> T pick(T a, «T b = 0»)
    "#]],
    );
    assert_eq!(
        Fixture::new("void f(int a$) { if (a) {} }").ask(|document, cursor| document.signature_help(cursor)),
        None
    );
}
