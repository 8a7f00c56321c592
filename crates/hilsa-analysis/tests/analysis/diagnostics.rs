//! Diagnostics, their fixes, and the listing.

use expect_test::{Expect, expect};
use hilsa_analysis::Depth;

use crate::fixture::{Fixture, lines};

fn check(project: &str, depth: Depth, expected: Expect) {
    let mut fixture = Fixture::new(project);
    let found = fixture.ask(|document, _| document.diagnostics(depth));
    expected.assert_eq(&lines(
        found.iter().map(|it| format!("{}: {} | {}", it.severity, it.message, fixture.show_here(&it.range))),
    ));
}

fn check_fixes(project: &str, expected: Expect) {
    let mut fixture = Fixture::new(project);
    let fixes = fixture.ask(|document, _| document.fixes(0..usize::MAX));
    let changed = |edits| {
        let edited = fixture.edited(edits);
        lines(edited.lines().skip(1).filter(|line| !fixture.text().lines().any(|old| old == *line)).map(str::to_owned))
    };
    expected.assert_eq(&fixes.iter().map(|fix| format!("{}: {}", fix.title, changed(&fix.edits))).collect::<String>());
}

#[test]
fn places_are_those_of_the_text_whatever_line_directives_say() {
    let project =
        "#line 90 \"other.hlsl\"\n#define TWICE(x) (x + nothing)\nfloat2 f(float3 v) { TWICE(1);\nreturn v; }";
    check(
        project,
        Depth::Checked,
        expect![[r#"
        error: undeclared identifier 'nothing' | float2 f(float3 v) { «TWICE(1)»;
        warning: the implicit conversion from 'float3' to 'float2' drops components | return «v»; }
    "#]],
    );
}

#[test]
fn what_the_optimiser_finds_comes_only_with_a_whole_compile() {
    let project = "//- /a.hlsl -T vs_6_0\nfloat4 main(float x : X) : SV_Position { return ddx(x); }";
    check(project, Depth::Checked, expect![[""]]);
    check(
        project,
        Depth::Compiled,
        expect![[r#"
        error: 'ddx' is not available in vertex shaders; this profile has it in: pixel | float4 main(float x : X) : SV_Position { return «ddx(x)»; }
    "#]],
    );
}

#[test]
fn a_header_is_checked_in_its_shader_and_its_errors_show_on_the_include() {
    let project =
        "//- /a.hlsl -T ps_6_0\nstatic float gain;\n#include \"h.h\"\n//- /h.h\nfloat f() { return gain * loss; }";
    check(
        project,
        Depth::Checked,
        expect![[r#"
        error: undeclared identifier 'loss' | #include «"h.h"»
    "#]],
    );
    check(
        &format!("{project}$"),
        Depth::Checked,
        expect![[r#"
        error: undeclared identifier 'loss' | float f() { return gain * «loss»; }
    "#]],
    );
}

#[test]
fn nothing_is_reported_after_a_missing_include_but_the_rest_is_understood() {
    let project = "#include \"absent.h\"\nfloat f(float x) { return from_there + $x; }";
    check(
        project,
        Depth::Checked,
        expect![[r#"
        error: cannot find the included file 'absent.h' | #include «"absent.h"»
    "#]],
    );
    assert_eq!(Fixture::new(project).ask(|document, cursor| document.definitions(cursor)).len(), 1);
}

#[test]
fn a_header_is_told_of_a_missing_include_only_if_that_ends_the_compile_before_it() {
    let project =
        |first, second| format!("//- /a.hlsl -T lib_6_6\n#include {first:?}\n#include {second:?}\n//- /h.h\n$int x;");
    check(
        &project("absent.h", "h.h"),
        Depth::Checked,
        expect![[r#"
        error: cannot find the included file 'absent.h' | «»int x;
    "#]],
    );
    check(&project("h.h", "absent.h"), Depth::Checked, expect![[r#""#]]);
}

#[test]
fn a_template_that_nothing_uses_has_no_errors() {
    check("template<typename T> T f(T x) { return x.missing + 1; }", Depth::Compiled, expect![[""]]);
}

#[test]
fn misspelt_names_are_fixed() {
    let project = "struct Light { float radius; }; Texture2D tex;
        #define IN_MACRO saturat(1)
        float a(Light light) { return light.raduis; }
        float b(float value) { return satruate(value); }
        void c() { tex.Laod(0); }
        flaot3x4 e; Textrue2D f;
        void d() { IN_MACRO; }";
    check_fixes(
        project,
        expect![[r#"
            Change to 'radius': float a(Light light) { return light.radius; }
            Change to 'saturate': float b(float value) { return saturate(value); }
            Change to 'Load': void c() { tex.Load(0); }
            Change to 'float3x4': float3x4 e; Textrue2D f;
            Change to 'Texture2D': flaot3x4 e; Texture2D f;
        "#]],
    );
}

#[test]
fn missing_includes_are_added_or_corrected() {
    let headers =
        "\n//- /inc/lighting/brdf.h\nfloat brdf() { return 1; }\n//- /src/user.h\nfloat g() { return brdf(); }";
    check_fixes(
        &format!("//- /src/a.hlsl -T lib_6_6\n#define A\nfloat f() {{ return brdf(); }}{headers}"),
        expect![[r#"
            Add '#include "../inc/lighting/brdf.h"': #include "../inc/lighting/brdf.h"
        "#]],
    );
    check_fixes(
        &format!("//- /src/a.hlsl -T lib_6_6 -I /inc\n#include <BRDF.h>{headers}"),
        expect![[r#"
        Include "lighting/brdf.h": #include "lighting/brdf.h"
    "#]],
    );
}

#[test]
fn an_include_is_added_where_it_is_always_read_and_only_if_it_helps() {
    let added = |opening: &str, used: &str| {
        let header = "float g();\nnamespace n { float inner(); }";
        let mut fixture = Fixture::new(&format!("{opening}float f() {{ return {used}(); }}\n//- /h.h\n{header}"));
        let fix = fixture.ask(|document, _| document.fixes(0..usize::MAX)).pop()?;
        Some(fixture.text()[..fix.edits[0].place.range.start].to_owned())
    };
    for (before, after) in [
        ("#define A /* one\ntwo */\n", "// Of f.\n"),
        ("#pragma once\n", "#ifndef X\nfloat a;\n#endif\n"),
        ("// Copyright\n\n", "// Of f.\n"),
        ("", "// Of f.\n"),
    ] {
        assert_eq!(added(&format!("{before}{after}"), "g").unwrap(), before);
    }
    assert_eq!(added("", "inner"), None);
}

#[test]
fn a_truncation_is_left_where_the_same_text_has_other_uses() {
    let project = "float3 take(float3 v);
        #define BOTH(v) (take(v) + length(v))
        float3 f(float4 v) { return BOTH(v); }
        template<typename T> T g(float4 v) { return v; }
        float4 h(float4 v) { return g<float>(v) + g<float4>(v); }";
    check_fixes(project, expect![[""]]);
}

#[test]
fn truncations_are_written_out() {
    let project = "struct S { float4 v; }; float4 g(float a);
        float2 a(float3 v) { return v; }
        float3 b(float4 v) { return (v + 1) * (v - 1); }
        float c(S s[2]) { return s[1].v; }
        float3 d() { return g(1); }
        float3x3 e(float4x4 m) { return m; }
        float3 f(float4 v) { return -v; }
        float3 h(int4 v) { return (float4)(v); }";
    check_fixes(
        project,
        expect![[r#"
        Take '.xy': float2 a(float3 v) { return v.xy; }
        Take '.xyz': float3 b(float4 v) { return ((v + 1) * (v - 1)).xyz; }
        Take '.x': float c(S s[2]) { return s[1].v.x; }
        Take '.xyz': float3 d() { return g(1).xyz; }
        Cast to 'float3x3': float3x3 e(float4x4 m) { return (float3x3)m; }
        Take '.xyz': float3 f(float4 v) { return (-v).xyz; }
        Take '.xyz': float3 h(int4 v) { return ((float4)(v)).xyz; }
    "#]],
    );
}

#[test]
fn the_listing_is_that_of_the_units_target() {
    let listing = |flags: &str, body: &str| {
        let project = format!("//- /a.hlsl -T ps_6_0 {flags}\nfloat4 main() : SV_Target {{ {body} }}");
        Fixture::new(&project).ask(|document, _| document.listing())
    };
    assert!(listing("", "return 1;").unwrap().contains("@dx.op.storeOutput"));
    assert!(listing("-spirv", "return 1;").unwrap().contains("OpEntryPoint Fragment"));
    assert!(listing("", "return x;").unwrap_err().contains("undeclared identifier 'x'"));
}
