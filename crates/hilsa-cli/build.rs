//! Links the release binary statically on Linux, where loading shared libraries is a fifth of a small compile's time.
//!
//! `-C target-feature=+crt-static` would do it, but Cargo cannot give that flag to one crate, and procedural macros and
//! the shared library do not build with it. So each library that rustc asks for is shadowed by a linker script that
//! names its static archive.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    if !is_native_glibc || setting("PROFILE") != "release" {
        return Ok(());
    }
    // Some distributions package the static C library apart. Without it the binary only starts a little later.
    let (Some(libc), Some(libm)) = (archive("libc.a"), archive("libm.a")) else { return Ok(()) };
    let scripts = PathBuf::from(setting("OUT_DIR"));
    for name in ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"] {
        fs::write(scripts.join(format!("lib{name}.so")), format!("GROUP(\"{libm}\" \"{libc}\" -lgcc_eh -lgcc)"))?;
    }
    for argument in [&format!("-L{}", scripts.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn archive(name: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?.stdout;
    Some(String::from_utf8(answer).ok()?.trim().to_owned()).filter(|path| Path::new(path).is_absolute())
}
