//! One file under several names: through `..`, symbolic links and hard links.

use std::fs;

use crate::{Project, WHITE};

impl Project {
    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.0.path().join(name)).unwrap();
    }

    fn hard_link(&self, name: &str, target: &str) {
        fs::hard_link(self.0.path().join(target), self.0.path().join(name)).unwrap();
    }

    /// The tokens of `a.hlsl`, which a batch must agree on.
    fn tokens(&self) -> String {
        let text = self.succeed("-P a.hlsl");
        self.write("jobs", b"-P -Fi a.i a.hlsl");
        assert!(self.run("--batch jobs").status.success() && self.read("a.i") == text);
        String::from_utf8(text).unwrap().replace(' ', "").lines().filter(|line| !line.starts_with('#')).collect()
    }
}

#[test]
fn the_parent_of_a_linked_folder_is_that_of_its_target() {
    let project = Project::new(&[
        ("a.hlsl", "#include \"link/b.h\"\n#include \"link/../c.h\""),
        ("sdk/shaders/b.h", "#include \"../c.h\""),
        ("sdk/c.h", "right;"),
        ("c.h", "wrong;"),
    ]);
    project.link("link", "sdk/shaders");
    assert_eq!(project.tokens(), "right;right;");
    assert!(project.succeed("-T ps_6_0 -P -Fi a.i -M a.hlsl").ends_with(b"link/b.h \\\n  sdk/c.h\n"));

    project.link("cycle", "cycle/..");
    project.write("a.hlsl", b"#include \"cycle/../c.h\"");
    assert_eq!(project.tokens(), "wrong;");
}

#[test]
fn once_knows_a_file_under_any_name_but_not_its_copy() {
    let project = Project::new(&[("sdk/b.h", "#pragma once\nb;"), ("copy.h", "#pragma once\nb;")]);
    project.link("link", "sdk");
    project.link("soft.h", "sdk/b.h");
    project.hard_link("hard.h", "sdk/b.h");
    let absolute = project.0.path().join("sdk/b.h");
    let names = ["sdk/b.h", "link/b.h", "soft.h", "hard.h", absolute.to_str().unwrap(), "copy.h"];
    project.write("a.hlsl", names.map(|name| format!("#include \"{name}\"\n")).concat().as_bytes());
    assert_eq!(project.tokens(), "b;b;");
}

#[test]
fn no_spelling_lets_an_output_replace_another_or_a_source() {
    let project = Project::new(&[("a.hlsl", "#include \"out/b.h\""), ("out/b.h", WHITE), ("out/old", "old")]);
    project.link("link", "out");
    project.link("dangling", "out/new");
    project.link("soft.h", "out/b.h");
    project.hard_link("hard", "out/old");
    project.hard_link("hard.h", "out/b.h");
    let refusals = |first: &str, second: &str| {
        project.write("jobs", format!("-T ps_6_0 -Fo {first} a.hlsl\n-T ps_6_0 -Fc {second} a.hlsl").as_bytes());
        [project.fail("--batch jobs"), project.fail(&format!("-T ps_6_0 -Fo {first} -Fc {second} a.hlsl"))]
    };
    for (first, second) in [("out/new", "link/new"), ("out/new", "out/../dangling"), ("link/old", "hard")] {
        assert!(refusals(first, second).iter().all(|message| message.contains("two outputs")), "{second}");
    }
    for source in ["link/b.h", "soft.h", "hard.h", "link/../a.hlsl"] {
        assert!(refusals("out/new", source).iter().all(|message| message.contains("would replace")), "{source}");
    }
    assert!(project.holds("out/b.h", WHITE) && project.holds("out/old", "old") && project.holds("a.hlsl", "#include"));
    assert!(!project.0.path().join("out/new").exists());
}
