//! Neovim and Helix, set up with the very text of `docs/editor.md`. `cargo xtask tools` installs them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::Project;

/// Its columns differ in UTF-8 and UTF-16, and it has a misspelt name.
const SHADER: &str = "\u{feff}#include \"lib/tint.hlsli\"\r\n\
    float4 main() : SV_Target {\r\n  /*😀*/ return tint(0.5) + tnit(1);\r\n}\r\n";
const HEADER: &str = "// Brightens.\nfloat4 tint(float x) { return x; }\n";

fn project() -> Project {
    Project::new(&[("hilsa.toml", ""), ("a.hlsl", SHADER), ("lib/tint.hlsli", HEADER)])
}

/// The first block of code under a heading of the manual.
fn documented(heading: &str) -> &'static str {
    let section = include_str!("../../../../../docs/editor.md").split_once(&format!("### {heading}\n")).unwrap().1;
    section.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

fn tools() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools/editors")
}

/// It sees none of the user's own settings.
fn command(program: &str, project: &Project) -> Command {
    let hilsa = Path::new(env!("CARGO_BIN_EXE_hilsa")).parent().unwrap();
    let path = format!("{}:{}/bin:/usr/bin:/bin", hilsa.display(), tools().display());
    let mut command = Command::new(tools().join("bin").join(program));
    command.current_dir(project.0.path()).env_clear().env("PATH", path).env("LANG", "C.UTF-8");
    command.env("HOME", project.0.path().join(".home"));
    command
}

/// Both editors correct the name with a quick fix, and then rename the function.
fn assert_edited(project: &Project) {
    let expected = SHADER.replace("tnit(", "tint(").replace("tint(", "glow(");
    assert_eq!(String::from_utf8(project.read("a.hlsl")).unwrap(), expected);
    assert_eq!(project.read("lib/tint.hlsli"), HEADER.replace("tint", "glow").as_bytes());
}

#[test]
fn neovim_fixes_renames_and_shows_a_listing() {
    let project = project();
    project.write(".home/init.lua", documented("Neovim").as_bytes());
    project.write(".home/test.lua", include_bytes!("neovim.lua"));
    let arguments = ["--headless", "-u", ".home/init.lua", "-l", ".home/test.lua"];
    let output = command("nvim", &project).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_edited(&project);
}

/// A terminal with a server of its own.
struct Terminal<'a>(&'a Project);

impl Terminal<'_> {
    fn tmux(&self, arguments: &[&str]) -> String {
        let output = command("tmux", self.0).args(["-S", ".home/socket"]).args(arguments).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Types the keys, and waits until the screen is as it should be.
    fn press(&self, keys: &[&str], is_done: impl Fn(&str) -> bool) {
        self.tmux(&[&["send-keys"], keys].concat());
        let started = Instant::now();
        while let screen = self.tmux(&["capture-pane", "-p"])
            && !is_done(&screen)
        {
            assert!(started.elapsed() < Duration::from_secs(30), "after {keys:?}:\n{screen}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn helix_fixes_renames_and_shows_a_listing() {
    let project = project();
    project.write(".home/.config/helix/languages.toml", documented("Helix").as_bytes());
    let terminal = Terminal(&project);
    terminal.tmux(&["new-session", "-d", "-x", "160", "-y", "40", "hx", "a.hlsl"]);
    terminal.press(&[], |screen| screen.contains('●'));
    terminal.press(&["]d"], |screen| screen.contains("undeclared identifier 'tnit'"));
    terminal.press(&["Space", "a"], |screen| screen.contains("Show DXIL"));
    terminal.press(&["Enter"], |screen| screen.contains("tint(1)") && !screen.contains('●'));
    terminal.press(&["gs", "fi", "h", "Space", "k"], |screen| screen.contains("Brightens."));
    terminal.press(&["Escape"], |screen| !screen.contains("Brightens."));
    terminal.press(&["Space", "r"], |screen| screen.contains("rename-to:tint"));
    terminal.press(&["C-u", "glow", "Enter"], |screen| screen.contains("glow(0.5) + glow(1)"));
    terminal.press(&["Space", "a"], |screen| screen.contains("Show DXIL"));
    terminal.press(&["Enter"], |screen| screen.contains("Input signature") && screen.contains("glow(0.5)"));
    terminal.press(&[":write-quit-all", "Enter"], str::is_empty);
    assert_edited(&project);
}
