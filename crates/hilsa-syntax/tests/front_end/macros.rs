//! Macro expansion and conditionals, as pairs of source and preprocessed text.

use crate::Project;

#[track_caller]
fn check(source: &str, expected: &str) {
    for ending in ["\n", "\r\n"] {
        let mut project = Project::default();
        assert_eq!(project.preprocess(&source.replace('\n', ending)), expected);
        assert_eq!(project.errors(), [""; 0]);
    }
}

#[test]
fn a_macro_is_not_expanded_within_itself() {
    check("#define A A + B\n#define B A\nA; B", "A + A; A + B");
    check("#define ID(x) x\n#define A ID(A)\nID(A)", "A");
    check("#define F(x) x G\n#define G(x) F(x)\nF(1)(2)(3)", "1 2 G(3)");
}

#[test]
fn a_call_needs_its_parenthesis() {
    check("#define F(x) [x]\nF + F\n/* */ (1) F((a, b))", "F + [ 1] [(a, b)]");
    check("#define F (x)\nF", "(x)");
    check("#define F() 1\n#define G(x) <x>\nF() G()", "1 <>");
}

#[test]
fn stringizing() {
    check("#define S(x) #x\n#define T(x) S(x)\n#define N 4\nS(N) T(N) S()", r#""N" "4" """#);
    check("#define S(x) #x\nS( a+  \"b\\n\" )", r#""a+ \"b\\n\"""#);
}

#[test]
fn pasting() {
    check("#define P(a, b, c) a ## b ## c\nP(x, 1, y) P(, x, ) P(, , ) P(x, , y) P(<, <, =)", "x1y x xy <<=");
    check(
        "#define P(a, b) [ a ## b ]\n#define N 4\n#define tN z\nP(t, N) P(, N) P(1 2, 3 4)",
        "[ z ] [ 4 ] [ 1 23 4 ]",
    );
    check("#define F(a) 1.0##a\nF(f)", "1.0f");
}

#[test]
fn legacy_pasting_expands_its_operands() {
    let mut project = Project::default();
    project.config.legacy_macro_expansion = true;
    assert_eq!(project.preprocess("#define P(a, b) a ## b\n#define N 4\nP(t, N)"), "t4");
}

#[test]
fn variable_arguments() {
    check("#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1, 2, 3)", "f(1) f(1,2, 3)");
    check("#define V(rest...) #rest\nV(a, b)", r#""a, b""#);
}

#[test]
fn directives_may_stand_among_arguments() {
    check("#define F(a, b) b a\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "3 1");
}

#[test]
fn lines_are_spliced() {
    check("#define A 1 \\\n + 2 // no \\\n more\nfl\\\noat A +\\\n= \"a\\\nb\"", "float 1 + 2 += \"ab\"");
    check("#define A 1 /* two\nlines */ + \"//\"\nA", "1 + \"//\"");
}

#[test]
fn output_keeps_tokens_apart() {
    check("#define M -\n#define S /\n-M S*", "- - / *");
}

#[test]
fn computed_macros() {
    check("#define L __LINE__\nL __COUNTER__ __COUNTER__\n#line 40 \"a.h\"\nL __FILE__", r#"2 0 1 40 "a.h""#);
    check("#define P(x) _Pragma(#x)\na P(pack_matrix(row_major)) b", "a #pragma pack_matrix(row_major) b");
}

#[test]
fn conditions() {
    for condition in [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1",
        "-1 < 0 && !(-1 < 0u) && (-1 >> 70) == -1 && 1 << 40 > 0xffffffff",
        "defined __HLSL_VERSION && defined(__hlsl_dx_compiler) && !defined NOTHING && !NOTHING",
        "__HLSL_VERSION == 2021 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE",
        "1 || 1 / 0",
        "0 ? 1 / 0 : true && !false && 'a' == 97",
    ] {
        check(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
}

#[test]
fn excluded_text_is_not_read() {
    check(
        "#if 0\n#if ((\n#else\n#endif\nit's \"/*\"\n/*\n#endif\n*/ x #endif\n/**/ # elif 1\na\n#elif 1/0\n#endif",
        "a",
    );
    check("#ifdef A\n#define B \\\n#endif\n// \\\n#endif\n#else\nb\n#endif", "b");
}

#[test]
fn the_root_signature_macro_is_unquoted() {
    let mut project = Project::default();
    project.config.dxil.root_signature_macro = Some("RS".to_owned());
    let directives = project.parse("#define REST \"SRV(t0)\"\n#define RS \"CBV(b0),\" REST");
    assert_eq!(directives.root_signature.map(|(text, _)| text).as_deref(), Some("CBV(b0),SRV(t0)"));
}

#[test]
fn only_a_real_block_comment_hides_a_directive_in_excluded_text() {
    for line in
        ["// /*", "// # /*", "\"/*\"", "\" /*", "//*", "// \\\n /*", "/* \" */ \"/*\"", "/*\n#endif\n*/", "a #endif"]
    {
        check(&format!("#if 0\n{line}\n#else\nyes\n#endif\n/* and some more text */"), "yes");
    }
    check("#if 0\n\"//\" /*\n#else\n*/ no\n/* */ #else\nyes\n#endif", "yes");
}
