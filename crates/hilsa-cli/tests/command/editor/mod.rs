//! `hilsa lsp` as an editor sees it. What it knows of HLSL is tested in `hilsa-analysis`; these are about the rest.

mod client;
mod features;
mod files;
mod protocol;
#[cfg(target_os = "linux")]
mod real_editors;
mod settings;

use self::client::Editor;
use super::{Project, WHITE};

/// A shader that compiles only where the condition holds.
fn requiring(condition: &str) -> String {
    format!("#if !({condition})\n#error unmet\n#endif\n{WHITE}")
}

#[test]
fn a_source_may_be_called_lsp() {
    let project = Project::new(&[("lsp", WHITE)]);
    assert_eq!(project.succeed("lsp -T ps_6_0 -Fo -")[..4], *b"DXBC");
    assert_eq!(project.succeed("-T ps_6_0 -Fo - lsp")[..4], *b"DXBC");
    assert_eq!(Editor::start(&project).open("lsp"), [""; 0]);
    assert!(String::from_utf8(project.succeed("lsp --help")).unwrap().contains("hilsa lsp"));
}
