//! Semantic tokens, skipped branches, folds and inlay hints.

use expect_test::expect;

use crate::fixture::{Fixture, lines};

#[test]
fn semantic_tokens_tell_each_kind_of_name() {
    let mut fixture = Fixture::new(
        "#define SCALE(x) x * gain
        cbuffer B { float gain; }; struct S { float2 v; };
        template<typename T> T f(S s) { const int n = 1; return SCALE(abs(s.v.x)); }",
    );
    let tokens = fixture.ask(|document, _| document.semantic_tokens());
    let show = |token: &hilsa_analysis::SemanticToken| {
        let marks =
            [(token.is_declaration, " declared"), (token.is_read_only, " read-only"), (token.is_built_in, " built in")];
        let marks: String = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
        format!("{} {:?}{marks}", &fixture.text()[token.range.clone()], token.kind)
    };
    expect![[r#"
        SCALE Macro declared
        x Parameter declared
        x Parameter
        gain Global read-only
        B Buffer declared
        float BuiltinType built in
        gain Global declared read-only
        S Struct declared
        float2 BuiltinType built in
        v Field declared
        T TemplateParameter declared
        T TemplateParameter
        f Function declared
        S Struct
        s Parameter declared
        int BuiltinType built in
        n Local declared read-only
        SCALE Macro
        abs Intrinsic built in
        s Parameter
        v Field
        x Swizzle built in
    "#]]
    .assert_eq(&lines(tokens.iter().map(show)));
}

#[test]
fn skipped_branches_are_found_in_a_header_of_a_prefix() {
    let mut fixture = Fixture::new(
        "//- /a.hlsl -T lib_6_6 -D B
        #include \"h.h\"
        #define AGAIN
        #include \"h.h\"
        int last;
        //- /h.h
        $void first();
        #ifdef A
        a
        #if 1
        nested
        #endif
        #elif B
        void b();
        #else
        c
        #endif
        #ifdef AGAIN
        void again();
        #endif
        void end();",
    );
    let ranges = fixture.ask(|document, _| document.inactive_ranges());
    assert_eq!(Vec::from_iter(ranges.into_iter().map(|it| &fixture.text()[it])), ["a\n#if 1\nnested\n#endif\n", "c\n"]);
}

#[test]
fn folds_leave_the_closing_line_in_view() {
    let mut fixture = Fixture::new(
        "//- /a.hlsl -T lib_6_6
        #include \"h.h\"
        #include \"h.h\"
        // One,
        // two.
        #pragma region R
        #if 0
        void f(int a) {
        #else
        void f()
        {
        #endif
        { int x; }
        }
        #pragma endregion
        //- /h.h
        ",
    );
    let folds = fixture.ask(|document, _| document.folds());
    let line = |offset: usize| fixture.text()[..offset].matches('\n').count() + 1;
    expect![[r#"
        Includes 1-2
        Comment 3-4
        Region 5-14
        Code 6-7
        Code 8-10
        Code 9-12
    "#]]
    .assert_eq(&lines(folds.iter().map(|it| format!("{:?} {}-{}", it.kind, line(it.range.start), line(it.range.end)))));
}

#[test]
fn inlay_hints_name_parameters_and_give_offsets() {
    let mut fixture = Fixture::new(
        "cbuffer Frame { float2 size; float3 eye, up; }; struct Unused { int x; };
        Texture2D t; SamplerState linear_sampler; void g(float radius, int steps, int n);
        void f(float radius) { g(radius, vector<int, 1>(2), 3); t.SampleLevel(linear_sampler, size, 0); }",
    );
    let (hints, mut text) = (fixture.ask(|document, _| document.inlay_hints(0..usize::MAX)), fixture.text().to_owned());
    hints.iter().rev().for_each(|hint| text.insert_str(hint.offset, &format!("«{}»", hint.label)));
    expect![[r#"
        cbuffer Frame { float2 size;«offset 0, then 8 unused» float3 eye«offset 16, then 4 unused», up;«offset 32, then 4 unused» }; struct Unused { int x; };
        Texture2D t; SamplerState linear_sampler; void g(float radius, int steps, int n);
        void f(float radius) { g(radius, «steps:»vector<int, 1>(2), 3); t.SampleLevel(linear_sampler, «location:»size, «level:»0); }"#]].assert_eq(&text);
}
