//! Definitions, references, calls, outlines and entry points.

use expect_test::{Expect, expect};
use hilsa_analysis::{Call, Item, Reference};

use crate::fixture::{Fixture, lines};

fn check_definitions(project: &str, expected: Expect) {
    let mut fixture = Fixture::new(project);
    let places = fixture.ask(|document, cursor| document.definitions(cursor));
    expected.assert_eq(&lines(places.iter().map(|place| fixture.show(place))));
}

#[test]
fn a_call_leads_to_the_body_of_its_overload() {
    let functions = "int g(int);\nint g(float a) { return 1; }\nint g(int b) { return 2; }\n";
    check_definitions(
        &format!("{functions}void f() {{ $g(1); }}"),
        expect![[r#"
        /main.hlsl: int «g»(int b) { return 2; }
    "#]],
    );
    check_definitions(
        &functions.replace("g(int b", "$g(int b"),
        expect![[r#"
        /main.hlsl: int «g»(int);
    "#]],
    );
    check_definitions(
        &format!("{functions}void f() {{ g$(1, }}"),
        expect![[r#"
        /main.hlsl: int «g»(int b) { return 2; }
        /main.hlsl: int «g»(float a) { return 1; }
    "#]],
    );
}

#[test]
fn definitions_through_the_preprocessor() {
    let header = "\n//- /h.h\n#define GET(name) int get_##name() { return 1; }\nGET(size)\n#define ID(x) x\nint later;";
    let project = |body: &str| format!("//- /a.hlsl -T lib_6_6\n#include \"h.h\"\nint f() {{ {body} }}{header}");
    check_definitions(
        &project("$ID(later);"),
        expect![[r#"
        /h.h: #define «ID»(x) x
    "#]],
    );
    check_definitions(
        &project("ID($later);"),
        expect![[r#"
        /h.h: int «later»;
    "#]],
    );
    check_definitions(
        &project("$get_size();"),
        expect![[r#"
        /h.h: «GET»(size)
    "#]],
    );
    check_definitions(
        &project("").replace("\"h.h", "\"h$.h"),
        expect![[r#"
        /h.h: «»#define GET(name) int get_##name() { return 1; }
    "#]],
    );
    check_definitions(
        &project("").replace("x) x", "x) $x"),
        expect![[r#"
        /h.h: #define ID(«x») x
    "#]],
    );
    check_definitions(&project("$abs(__HLSL_VERSION);"), expect![[""]]);
}

#[test]
fn definitions_in_templates_that_nothing_uses() {
    let types = "template<typename T> struct Box { T item; T get(); };\n";
    check_definitions(
        &format!("{types}template<typename U> U f(Box<U> box) {{ return box.$item; }}"),
        expect![[r#"
        /main.hlsl: template<typename T> struct Box { T «item»; T get(); };
    "#]],
    );
    check_definitions(
        &format!("{types}template<typename T> T Box<T>::get() {{ return $item; }}"),
        expect![[r#"
        /main.hlsl: template<typename T> struct Box { T «item»; T get(); };
    "#]],
    );
    check_definitions(
        &format!("{types}template<typename T> struct Box<T[2]> {{ int own() {{ return $own(); }} }};"),
        expect![[r#"
            /main.hlsl: template<typename T> struct Box<T[2]> { int «own»() { return own(); } };
        "#]],
    );
}

fn show_references(fixture: &Fixture, found: Vec<Reference>) -> String {
    lines(found.iter().map(|it| format!("{:?} {}", it.access, fixture.show(&it.place))))
}

const PROJECT: &str = "//- /a.hlsl -T lib_6_6
    #include \"h.h\"
    void first() { total += 1; add(); ADD_TWICE(); }
    //- /b.hlsl -T lib_6_6
    #include \"h.h\"
    void second(S s) { int x = s.total + total; add(); { int total; } }
    //- /other.hlsl -T lib_6_6
    static int total;
    //- /h.h
    static int total; // total
    struct S { int total; };
    void add() { ++total; }
    #define ADD_TWICE() add(); add()";

#[test]
fn references_reach_every_shader_and_highlights_stay_in_the_file() {
    let mut fixture = Fixture::new(&PROJECT.replace("total +=", "$total +="));
    let (all, here) = fixture.ask(|document, cursor| (document.references(cursor), document.highlights(cursor)));
    expect![[r#"
        Write /a.hlsl: void first() { «total» += 1; add(); ADD_TWICE(); }
        Read /b.hlsl: void second(S s) { int x = s.total + «total»; add(); { int total; } }
        Declaration /h.h: static int «total»; // total
        Write /h.h: void add() { ++«total»; }
    "#]]
    .assert_eq(&show_references(&fixture, all));
    expect![[r#"
        Write /a.hlsl: void first() { «total» += 1; add(); ADD_TWICE(); }
    "#]]
    .assert_eq(&show_references(&fixture, here));
}

#[test]
fn the_call_hierarchy() {
    let show = |calls: Vec<Call>| {
        Vec::from_iter(calls.iter().map(|it| format!("{} {}", it.item.name, it.sites.len()))).join(", ")
    };
    let mut fixture = Fixture::new(&PROJECT.replace("void add", "void $add"));
    assert_eq!(show(fixture.ask(|document, cursor| document.incoming_calls(cursor))), "first 1, second 1, ADD_TWICE 2");
    let mut fixture = Fixture::new(&PROJECT.replace("void first", "void $first"));
    assert_eq!(show(fixture.ask(|document, cursor| document.outgoing_calls(cursor))), "add 1, ADD_TWICE 1");
    let item = Fixture::new(&PROJECT.replace("1; add", "1; $add")).ask(|document, cursor| document.callable(cursor));
    assert_eq!(item.map(|item| (item.path, item.detail)), Some(("/h.h".to_owned(), "void ()".to_owned())));
}

fn show_outline(text: &str, items: &[Item], depth: usize) -> String {
    let show = |item: &Item| {
        let line =
            format!("{:depth$}{:?} {} [{}] {:?}\n", "", item.kind, item.name, item.detail, &text[item.range.clone()]);
        line + &show_outline(text, &item.children, depth + 2)
    };
    items.iter().map(show).collect()
}

#[test]
fn the_outline_nests_and_survives_a_missing_brace() {
    let mut fixture = Fixture::new(
        "#define CBUFFER(name) cbuffer name
        CBUFFER(Frame) { float2 a, b; };
        namespace n { enum E { A = 1, B }; struct S { int operator+(int x) { int local; } }; }
        template<typename T> T f(T x) { return x; }
        void broken() { if (true) {
        }
        [numthreads(1, 1, 1)] void main() {}",
    );
    let outline = fixture.ask(|document, _| document.outline());
    expect![[r##"
        Macro CBUFFER [] "#define CBUFFER(name) cbuffer name"
        Buffer Frame [] "CBUFFER(Frame) { float2 a, b; }"
          Global a [float2] "float2 a"
          Global b [float2] "float2 a, b;"
        Namespace n [] "namespace n { enum E { A = 1, B }; struct S { int operator+(int x) { int local; } }; }"
          Enum E [] "enum E { A = 1, B }"
            Enumerator A [n::E] "A = 1"
            Enumerator B [n::E] "B"
          Struct S [] "struct S { int operator+(int x) { int local; } }"
            Method operator+ [int (int x)] "int operator+(int x) { int local; }"
        Function f [] "template<typename T> T f(T x) { return x; }"
        Function broken [void ()] "void broken() { if (true) {\n}\n"
        Function main [void ()] "[numthreads(1, 1, 1)] void main() {}"
    "##]]
    .assert_eq(&show_outline(fixture.text(), &outline, 0));
}

#[test]
fn workspace_symbols_match_loosely() {
    let Fixture { mut analysis, mut files, .. } = Fixture::new(PROJECT);
    let found = analysis.workspace_symbols(&mut files, "aD");
    assert_eq!(Vec::from_iter(found.iter().map(|item| item.name.as_str())), ["add", "ADD_TWICE"]);
    let containers: Vec<_> =
        analysis.workspace_symbols(&mut files, "totl").into_iter().map(|it| it.container).collect();
    assert_eq!(containers, ["", "S", ""]);
    files.texts.insert("/other.hlsl".to_owned(), "static int subtotal;".into());
    assert_eq!(analysis.workspace_symbols(&mut files, "totl").last().map(|it| &*it.name), Some("subtotal"));
}

#[test]
fn entry_points_are_told_by_attributes_and_semantics() {
    let mut fixture = Fixture::new(
        "struct V { float4 p : SV_Position; }; struct P { int x; }; struct F { float e[3] : SV_TessFactor; };
        V helper(float4 p : P) { return (V)0; }
        V other_helper(float4 p) { return (V)0; }
        V vs(float4 p : P) { return helper(p); }
        void ps(V v, out float4 color : SV_Target0) {}
        [numthreads(1, 1, 1)] void cs() {}
        [numthreads(1, 1, 1)] void task() { P p; DispatchMesh(1, 1, 1, p); }
        [numthreads(1, 1, 1)] [outputtopology(\"line\")] void ms() {}
        [maxvertexcount(3)] void gs() {}
        F patch() { return (F)0; }
        [domain(\"tri\")] [patchconstantfunc(\"patch\")] void hs() {}
        [domain(\"tri\")] void ds() {}
        [shader(\"miss\")] void miss(inout P p) {}",
    );
    let found = fixture.ask(|document, _| document.entry_points());
    expect![[r#"
        vs vertex
        ps pixel
        cs compute
        task amplification
        ms mesh
        gs geometry
        hs hull
        ds domain
        miss miss
    "#]]
    .assert_eq(&lines(found.iter().map(|it| format!("{} {}", it.name, it.stage))));
}

#[test]
fn tests_are_listed_with_their_namespaces() {
    let mut fixture = Fixture::new("void helper() {} namespace a { [test] void adds() { assert(true); } }");
    let options = &mut fixture.files.units[0].options;
    *options = hilsa::Options::clone(options).for_cpu().into();
    let tests = fixture.ask(|document, _| document.tests());
    assert_eq!(Vec::from_iter(tests.iter().map(|it| (&*it.container, &*it.name))), [("a", "adds")]);
}
