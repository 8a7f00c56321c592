//! The search for included files, and including one twice.

use crate::Project;

#[test]
fn search_order() {
    let mut project = Project::with_files(&[
        ("lib/a.h", "#include \"b.h\"\n#include \"c.h\"\n#include <c.h>\n#include \"d.h\""),
        ("lib/b.h", "beside"),
        ("b.h", "wrong"),
        ("c.h", "beside_includer"),
        ("sdk/c.h", "angled"),
        ("sdk/d.h", "directory"),
    ]);
    project.config.include_directories.push("sdk".to_owned());
    assert_eq!(project.preprocess("#include \"lib\\a.h\""), "beside beside_includer angled directory");
}

#[test]
fn once_holds_for_every_spelling() {
    let mut project = Project::with_files(&[("a/b.h", "#pragma once\nb")]);
    let main = "#define B \"a/../a/b.h\"\n#include \"a/b.h\"\n#include B\n#include \".\\a\\b.h\"";
    assert_eq!(project.preprocess(main), "b");
}

#[test]
fn only_a_whole_file_guard_excludes_a_file() {
    let mut project = Project::with_files(&[
        ("whole.h", "// guarded\n#ifndef W\n#define W\nw\n#endif\n"),
        ("before.h", "b\n#ifndef B\n#define B\n#endif"),
        ("after.h", "#ifndef A\n#define A\n#endif\na"),
        ("else.h", "#ifndef E\n#define E\n#else\ne\n#endif"),
    ]);
    let all = "#include \"whole.h\"\n#include \"before.h\"\n#include \"after.h\"\n#include \"else.h\"\n";
    assert_eq!(project.preprocess(&format!("{all}{all}#undef W\n{all}")), "w b a b a e w b a e");
}

#[test]
fn has_include() {
    let mut project = Project::with_files(&[("a.h", "")]);
    assert_eq!(project.preprocess("#if __has_include(\"a.h\") && !__has_include(<b.h>)\nyes\n#endif"), "yes");
}

#[test]
fn a_missing_file_is_the_last_error() {
    let mut project = Project::default();
    assert!(project.parse("void f() {\n#include \"gone.h\"\nnonsense +").halted);
    assert_eq!(project.errors(), ["main.hlsl:2:10: cannot find the included file 'gone.h'"]);
}

#[test]
fn a_conditional_ends_in_its_own_file() {
    let mut project = Project::with_files(&[("open.h", "#if 1\n")]);
    project.parse("#include \"open.h\"\n#endif");
    let expected = ["open.h:1:2: this conditional has no '#endif'", "main.hlsl:2:2: '#endif' has no '#if' before it"];
    assert_eq!(project.errors(), expected);
}
