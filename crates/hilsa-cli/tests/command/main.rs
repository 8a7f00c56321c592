//! The `hilsa` command as a build system sees it: arguments, files, messages and exit statuses.

mod batch;
#[cfg(target_os = "linux")]
mod cmake;
mod codes;
mod containers;
#[cfg(all(unix, feature = "lsp"))]
mod editor;
mod farms;
mod flags;
#[cfg(unix)]
mod links;
mod mishaps;
mod outputs;
mod reuse;
#[cfg(feature = "run")]
mod running;
mod same_bytes;
mod saved;
mod warnings;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const WHITE: &str = "float4 main() : SV_Target { return 1; }\n";
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text.as_bytes());
        }
        project
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn holds(&self, name: &str, text: &str) -> bool {
        self.read(name).windows(text.len()).any(|bytes| bytes == text.as_bytes())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hilsa"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Standard output, of a run that must succeed in silence.
    fn succeed(&self, arguments: &str) -> Vec<u8> {
        let output = self.run(arguments);
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{arguments}");
        output.stdout
    }

    /// Standard error, of a run that must be refused.
    fn fail(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }
}

fn assert_in_order(message: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(message, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in\n{message}")).1);
}

#[test]
fn writes_either_target_to_a_file_or_standard_output() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    assert_eq!(project.succeed("-T ps_6_0 -Fo a.dxil a.hlsl"), b"");
    assert_eq!(project.read("a.dxil")[..4], *b"DXBC");
    assert_eq!(project.succeed("-T ps_6_0 -Fo - a.hlsl"), project.read("a.dxil"));
    assert_eq!(project.succeed("-T ps_6_0 -spirv -Fo - a.hlsl")[..4], SPIRV_MAGIC);
}

#[test]
fn lists_the_shader_where_no_output_is_named() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    let listing = project.succeed("-T ps_6_0 a.hlsl");
    assert!(String::from_utf8_lossy(&listing).contains("; SV_Target                0   xyzw        0"));
    assert_eq!(project.succeed("-T ps_6_0 -Fc a.txt -Fo a.dxil a.hlsl"), b"");
    assert_eq!(project.read("a.txt"), listing);
    assert!(project.fail("-T ps_6_0 --emit ir -Fc a.txt a.hlsl").contains("only a shader or a library has a listing"));
}

#[test]
fn flags_are_joined_or_apart_with_a_hyphen_or_a_slash() {
    let source = "#include \"tint.hlsli\"\nfloat4 shade() : SV_Target { return TINT * GAIN; }\n";
    let project = Project::new(&[("a.hlsl", source), ("lib/tint.hlsli", "#define TINT 0.5\n")]);
    let apart = project.succeed("-T ps_6_2 -E shade -D GAIN=3 -I lib -HV 2018 -all-resources-bound -Fo - a.hlsl");
    for arguments in [
        "-Tps_6_2 -Eshade -DGAIN=3 -Ilib -HV2018 -all_resources_bound -Fo- a.hlsl",
        "a.hlsl /T ps_6_2 /Eshade /DGAIN=3 /I./lib /HV 2018 /all-resources-bound /Fo -",
    ] {
        assert_eq!(project.succeed(arguments), apart, "{arguments}");
    }
}

#[test]
fn an_absolute_path_that_reads_as_a_flag_is_the_input() {
    let message = Project::new(&[]).fail("-T ps_6_0 /Engine/missing.hlsl");
    assert!(message.contains("cannot read '/Engine/missing.hlsl'"), "{message}");
}

#[test]
fn bad_arguments_are_refused_with_the_reason() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    for (arguments, reason) in [
        ("a.hlsl", "no profile"),
        ("-T ps_6_0", "no input file"),
        ("-T ps_6_0 a.hlsl b.hlsl", "more than one input file"),
        ("a.hlsl -T", "'-T' needs a value"),
        ("-T px_6_0 a.hlsl", "expected a profile"),
        ("-T ps_6_10 a.hlsl", "shader model 6.10 is not supported"),
        ("-T ms_6_0 a.hlsl", "needs shader model 6.5"),
        ("-T ps_6_0 -HV 2020 a.hlsl", "expected one of 2016, 2017, 2018, 2021"),
        ("-T ps_6_0 -sprv a.hlsl", "did you mean '-spirv'?"),
        ("-T ps_6_0 -fcgl a.hlsl", "DXC's flag '-fcgl' is not supported"),
        ("-T ps_6_1 -enable-16bit-types a.hlsl", "needs shader model 6.2 or later"),
        ("-T ps_6_2 -HV 2017 -enable-16bit-types a.hlsl", "needs HLSL 2018 or later"),
        ("-T ps_6_0 -spirv -fvk-t-shift -1 0 a.hlsl", "not negative"),
        ("-T ps_6_0 -Fo nowhere/a.dxil a.hlsl", "cannot write 'nowhere/a.dxil'"),
    ] {
        let message = project.fail(arguments);
        assert!(message.starts_with("hilsa: error: ") && message.contains(reason), "{arguments}: {message}");
    }
}

#[test]
fn a_failed_compile_leaves_the_output_as_it_was() {
    let project = Project::new(&[("a.hlsl", "float4 main() : SV_Target { return x; }\n"), ("old.dxil", "old")]);
    project.fail("-T ps_6_0 -Fo old.dxil a.hlsl");
    project.fail("-T ps_6_0 -Fo new.dxil a.hlsl");
    assert_eq!(project.read("old.dxil"), b"old");
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 2);
}

#[test]
fn replacing_an_output_leaves_no_other_file() {
    let project = Project::new(&[("a.hlsl", WHITE), ("a.dxil", "old")]);
    project.succeed("-T ps_6_0 -Fo a.dxil a.hlsl");
    assert_eq!(project.read("a.dxil")[..4], *b"DXBC");
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 2);
}

#[test]
fn the_output_never_replaces_a_source() {
    let project = Project::new(&[("a.hlsl", "#include \"b.hlsli\"\n"), ("b.hlsli", WHITE)]);
    for output in ["./a.hlsl", "b.hlsli"] {
        assert!(project.fail(&format!("-T ps_6_0 -Fo {output} a.hlsl")).contains("would replace the source"));
    }
    project.write("flags", b"-T ps_6_0");
    for arguments in ["@flags -Fo flags a.hlsl", "@flags -E missing -Fe b.hlsli a.hlsl"] {
        assert!(project.fail(arguments).contains("would replace the source"));
    }
    assert_eq!(project.read("b.hlsli"), WHITE.as_bytes());
}

#[cfg(unix)]
#[test]
fn devices_and_links_are_written_through() {
    let project = Project::new(&[("a.hlsl", WHITE), ("real.dxil", "old")]);
    std::os::unix::fs::symlink("real.dxil", project.0.path().join("link.dxil")).unwrap();
    project.succeed("-T ps_6_0 -Fo link.dxil a.hlsl");
    assert_eq!(project.succeed("-T ps_6_0 -Fo /dev/stdout a.hlsl"), project.read("real.dxil"));
}

#[test]
fn errors_show_the_line_and_the_chains_of_includes_and_macros() {
    let header = "#define TWICE(x) (x + missing)\nfloat f() { /* é */ return TWICE(1); }\n";
    let source = "#include \"lib\\b.hlsli\"\nfloat4 main() : SV_Target { return absent; }\n";
    let message = Project::new(&[("a.hlsl", source), ("lib/b.hlsli", header)]).fail("-T ps_6_0 a.hlsl");
    let parts = [
        "In file included from a.hlsl:1:\nlib/b.hlsli:2:28: error: ",
        "2 | float f() { /* é */ return TWICE(1); }\n  |                            ^^^^^",
        "lib/b.hlsli:1:23: note: in the macro 'TWICE'",
        "a.hlsl:2:36: error: ",
    ];
    assert_in_order(&message, &parts);
    assert!(!message.contains('\x1b'));
}

#[test]
fn colour_is_used_where_the_terminal_takes_it() {
    let project = Project::new(&[("a.hlsl", "x")]);
    let output =
        project.command("-T ps_6_0 a.hlsl").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(output.stderr.contains(&0x1b));
}

#[test]
fn text_goes_to_standard_output() {
    let project = Project::new(&[("a.hlsl", "float4 main() : SV_Target { return GAIN; }\n")]);
    for (arguments, part) in [
        ("-P -D GAIN=7 a.hlsl", "return 7"),
        ("-T ps_6_0 -D GAIN=7 --emit ir a.hlsl", "7.0"),
        ("--help", "-fspv-target-env=NAME"),
        ("--version", env!("CARGO_PKG_VERSION")),
    ] {
        let text = String::from_utf8(project.succeed(arguments)).unwrap();
        assert!(text.contains(part), "{arguments}: {text}");
    }
}

#[test]
fn parts_move_from_the_container_to_files_of_their_own() {
    let project = Project::new(&[("a.hlsl", &format!("[RootSignature(\"CBV(b0)\")] {WHITE}")), ("symbols/keep", "")]);
    let holds = |file: &str, text: &str| project.holds(file, text);
    project.succeed("-T ps_6_0 -Zi -Fo whole a.hlsl");
    project.succeed(
        "-T ps_6_0 -Zi -Fo bare -Qstrip_reflect -Qstrip_rootsignature -Fre re -Frs rs -Fsh sh -Fd symbols/ a.hlsl",
    );
    let digest: String = project.read("sh")[4..].iter().map(|byte| format!("{byte:02x}")).collect();
    for (part, file) in [("STAT", "re"), ("RTS0", "rs"), ("ILDB", &format!("symbols/{digest}.pdb"))] {
        assert_eq!([holds("whole", part), holds("bare", part), holds(file, part)], [true, false, true], "{part}");
    }
    assert!(holds("bare", &format!("{digest}.pdb")));
    project.succeed("-T ps_6_0 -Fd a.pdb -Fo plain a.hlsl");
    assert!(!holds("plain", "ILDB") && !project.0.path().join("a.pdb").exists());
}
