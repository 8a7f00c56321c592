//! `cargo xtask dist`: the release for Linux, optimised with a profile and laid out as DXC's is.

mod checks;
mod training;

use std::path::PathBuf;

use xshell::{Shell, cmd};

use crate::{Outcome, VERSION, copy_folder, vscode};

const HOST: &str = "x86_64-unknown-linux-gnu";
const BUILDS: &str = "target/dist-builds";

/// Its name is the archive's.
pub fn folder() -> String {
    format!("target/dist/hilsa-{VERSION}-{HOST}")
}

/// A file that Cargo builds.
struct Product {
    file: &'static str,
    cargo_arguments: &'static [&'static str],
    /// For its own crate alone, so that both products share the builds of the others, and so the profile.
    rustc_argument: &'static str,
}

const COMMAND: Product = Product {
    file: "hilsa",
    cargo_arguments: &["--package=hilsa-cli", "--bin=hilsa"],
    rustc_argument: "-Ctarget-feature=+crt-static",
};

const LIBRARY: Product = Product {
    file: "libdxcompiler.so",
    // Cargo optimises a library as a whole only if it is not also an `rlib`.
    cargo_arguments: &["--package=hilsa-dxcapi", "--crate-type=cdylib"],
    rustc_argument: "-Clink-arg=-Wl,-soname,libdxcompiler.so",
};

impl Product {
    /// `flags` are for every crate but build scripts and macros, which naming the target keeps apart.
    fn build(&self, shell: &Shell, stage: &str, flags: &[&str]) -> Outcome<PathBuf> {
        let Product { file, cargo_arguments, rustc_argument } = *self;
        let builds = shell.current_dir().join(BUILDS).join(stage);
        cmd!(shell, "cargo rustc --release --locked --target {HOST} --target-dir {builds} {cargo_arguments...}")
            .args(["--", rustc_argument])
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .run()?;
        Ok(builds.join(HOST).join("release").join(file))
    }
}

pub fn run(shell: &Shell) -> Outcome {
    let instrumented = COMMAND.build(shell, "instrumented", &["-Cprofile-generate"])?;
    let profile = format!("-Cprofile-use={}", training::profile(shell, &instrumented)?.display());
    // The linker keeps the code that the profile finds hot together, so that a compile maps fewer pages.
    let flags = [&profile, "-Clink-arg=-Wl,-z,keep-text-section-prefix"];

    shell.remove_path("target/dist")?;
    let folder = shell.create_dir(folder())?;
    for (product, place) in [(COMMAND, "bin"), (LIBRARY, "lib")] {
        let built = product.build(shell, "optimized", &flags)?;
        let stripped = shell.create_dir(folder.join(place))?.join(product.file);
        cmd!(shell, "strip -o {stripped} {built}").run()?;
    }
    shell.hard_link(folder.join("bin/hilsa"), folder.join("bin/dxc"))?;
    for path in ["crates/hilsa-dxcapi/include", "bazel", "docs"] {
        copy_folder(shell, path, &folder)?;
    }
    for file in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(file, &folder)?;
    }
    vscode::package(shell, &folder)?;

    checks::run(shell, &folder)?;
    let name = folder.file_name().ok_or("the folder has a name")?;
    cmd!(shell, "tar --owner=0 --group=0 -czf {folder}.tar.gz -C target/dist {name}").run()?;
    println!("{}.tar.gz", folder.display());
    Ok(())
}
