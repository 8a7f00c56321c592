//! The example for CMake and Ninja.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

fn run(command: &mut Command) -> String {
    let output = command.output().expect("`cargo xtask tools` installs it");
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// The outputs that a build makes.
fn build(folder: &Path) -> Vec<String> {
    let log = run(Command::new("cmake").arg("--build").arg(folder));
    let mut made: Vec<_> = log.lines().filter_map(|line| Some(line.split_once("Compiling ")?.1.to_owned())).collect();
    made.sort();
    made
}

#[test]
fn a_changed_header_rebuilds_just_the_shaders_that_include_it() {
    let scratch = tempfile::tempdir().unwrap();
    let (source, folder) = (scratch.path().join("my game"), scratch.path().join("build"));
    run(Command::new("cp").args(["-r", "../../examples/cmake"]).arg(&source));
    let compiler = concat!("-DHILSA=", env!("CARGO_BIN_EXE_hilsa"));
    run(Command::new("cmake").args(["-GNinja", compiler, "-S"]).arg(&source).arg("-B").arg(&folder));

    let all = ["screen.dxil", "screen.spv", "sky.dxil", "sky.spv"];
    assert_eq!(build(&folder), all);
    for (header, stale) in [("palette.hlsli", &all[2..]), ("varyings.hlsli", &all[..])] {
        assert_eq!(build(&folder), [""; 0]);
        // A file system's clock moves in ticks, and Ninja takes equal times to mean no change.
        std::thread::sleep(Duration::from_millis(50));
        let path = source.join("shaders").join(header);
        fs::write(&path, fs::read(&path).unwrap()).unwrap();
        assert_eq!(build(&folder), stale, "{header}");
    }
}
