//! Links the release binary on Linux so that it starts quickly, since starting is most of a small compile's time.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The functions that ordinary compiles run, as `cargo xtask order` lists them. A stale list only costs time.
const HOT_FUNCTIONS: &str = include_str!("hot_functions.txt");

/// Moves the rest of Rust's code, and its tables of pointers, from among the parts of glibc that every start touches.
const OUT_OF_THE_WAY: &str = "\
SECTIONS { .text.rest : { *(.text._ZN* .text._R* .text.unlikely._*) } } INSERT AFTER .iplt;
SECTIONS { .data.tables : { *(.data.rel.ro..L* .data.rel.ro._*) } } INSERT BEFORE .tdata;";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    if !is_native_glibc || setting("PROFILE") != "release" {
        return Ok(());
    }
    // Some distributions package the static C library apart, or link with another linker than Rust's.
    let mut arguments = Vec::new();
    for more in [[static_linking()?, short_start()].concat(), layout()?] {
        let longer = [arguments.as_slice(), &more].concat();
        if links_with(&longer)? {
            arguments = longer;
        }
    }
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    Ok(())
}

/// `-C target-feature=+crt-static` would do this, but Cargo cannot give that flag to one crate, and procedural macros
/// and the shared library do not build with it. So each library that rustc asks for is shadowed by a linker script
/// that names the static archives.
fn static_linking() -> io::Result<Vec<String>> {
    for name in ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"] {
        scratch_file(&format!("lib{name}.so"), "GROUP(-l:libm.a -l:libc.a -lgcc_eh -lgcc)")?;
    }
    Ok(vec![format!("-L{}", setting("OUT_DIR")), "-static".into(), "-no-pie".into()])
}

/// Puts the constants and the hot code side by side, so that the kernel maps few pages, and maps them in large runs.
fn layout() -> io::Result<Vec<String>> {
    // A Rust function has a section of its own, and a pattern stands for the hashes in its name. A C one has neither.
    let (rust, c): (Vec<_>, Vec<_>) = HOT_FUNCTIONS.lines().partition(|name| name.contains('*'));
    let sections: String = rust.iter().map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let hot = format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;");
    let script = scratch_file("hot.ld", &format!("{hot}\n{OUT_OF_THE_WAY}"))?;
    let order = scratch_file("order.txt", &c.join("\n"))?;
    let options = [
        &format!("--script={script}"),
        &format!("--symbol-ordering-file={order}"),
        "--no-warn-symbol-ordering",
        "--no-rosegment",
        "-znorelro",
        // Written this way, the new file lies in the page cache in large pieces.
        "--mmap-output-file",
    ];
    Ok(options.iter().flat_map(|&option| ["-Xlinker".into(), option.into()]).collect())
}

/// Spares the runtimes' preparations for what hilsa never does, which are a fifteenth of a small compile. Each function
/// gives way to one that only returns a number other than zero.
fn short_start() -> Vec<String> {
    // With the first two, Rust reads `/proc` and maps a stack, to put a stack overflow into words; hilsa measures its
    // stack instead. With the third, glibc asks `/proc` for the program's folder, in case it loads a library.
    let skipped = ["pthread_getattr_np", "sigaltstack", "_dl_get_origin"];
    let replacements = skipped.map(|name| format!("-Wl,--wrap={name},--defsym=__wrap_{name}=getpid"));
    replacements.into_iter().chain(["-Wl,--undefined=getpid".into()]).collect()
}

fn links_with(arguments: &[String]) -> io::Result<bool> {
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(scratch_file("probe.rs", "fn main() {}")?).arg("--out-dir").arg(setting("OUT_DIR"));
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success())
}

fn scratch_file(name: &str, text: &str) -> io::Result<String> {
    let path = PathBuf::from(setting("OUT_DIR")).join(name);
    fs::write(&path, text).map(|()| path.display().to_string())
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
