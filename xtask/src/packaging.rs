//! The ways in which hilsa reaches its users: an archive of binaries, Cargo, and the examples that they copy.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::Path;

use xshell::{Shell, cmd};

use crate::{Outcome, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_BINARY_BYTES: u64 = 6_000_000;

/// Makes `target/dist/hilsa-VERSION-HOST.tar.gz`.
pub fn dist(shell: &Shell) -> Outcome {
    cmd!(shell, "cargo build --release --locked --package hilsa-cli").run()?;
    // Cargo optimises a library as a whole only if it is not also an `rlib`.
    cmd!(shell, "cargo rustc --release --locked --package hilsa-dxcapi --crate-type cdylib").run()?;

    let name = format!("hilsa-{VERSION}-{}", cmd!(shell, "rustc --print host-tuple").read()?);
    shell.remove_path("target/dist")?;
    let folder = shell.create_dir(format!("target/dist/{name}"))?;
    let (binary, library) = (format!("hilsa{EXE_SUFFIX}"), format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"));
    for file in [&binary, &library] {
        shell.copy_file(format!("target/release/{file}"), &folder)?;
        // Windows keeps symbols in a file of their own.
        if cfg!(unix) {
            let symbols = if cfg!(target_os = "macos") { "-x" } else { "-s" };
            cmd!(shell, "strip {symbols} {folder}/{file}").run()?;
        }
    }
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(file, &folder)?;
    }
    let manual = shell.create_dir(folder.join("docs"))?;
    shell.read_dir("docs")?.iter().try_for_each(|page| shell.copy_file(page, &manual))?;

    compiles_outside_checkout(shell, &folder.join(&binary))?;
    let size = folder.join(&binary).metadata()?.len();
    if size >= MOST_BINARY_BYTES {
        return Err(format!("the stripped binary has {size} bytes; it must have under {MOST_BINARY_BYTES}").into());
    }
    cmd!(shell, "tar -czf target/dist/{name}.tar.gz -C target/dist {name}").run()?;
    println!("target/dist/{name}.tar.gz; the stripped binary has {size} bytes");
    Ok(())
}

/// Installs the command from the last commit by its URL, and from the crates as they would be published.
pub fn installs(shell: &Shell) -> Outcome {
    let (checkout, scratch) = (shell.current_dir(), shell.create_temp_dir()?);
    let scratch = scratch.path();
    let builds = checkout.join("target/installs");
    let install = |name: &str, source: &[String]| {
        let outside = shell.push_dir(scratch);
        let cargo = cmd!(shell, "cargo install --debug --target-dir {builds} --root {name} {source...}");
        cargo.envs([("CARGO_INCREMENTAL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "false")]).run()?;
        drop(outside);
        compiles_outside_checkout(shell, &scratch.join(name).join("bin/hilsa"))
    };
    install("git", &[format!("--git=file://{}", checkout.display()), "--locked".into(), "hilsa-cli".into()])?;

    let crates = shell.read_dir("crates")?;
    let crates: Vec<_> = crates.iter().filter_map(|folder| folder.file_name()?.to_str()).collect();
    let packages = crates.iter().map(|name| format!("--package={name}"));
    cmd!(shell, "cargo package --locked --no-verify --allow-dirty --target-dir {scratch} {packages...}").run()?;
    // The crates are in no registry, so each is told where the others were unpacked.
    let mut source = vec![format!("--path=hilsa-cli-{VERSION}")];
    for name in crates {
        // With the archive's own times, Cargo would take an earlier run's builds to be fresh.
        cmd!(shell, "tar --touch -xzf {scratch}/package/{name}-{VERSION}.crate -C {scratch}").run()?;
        source.push(format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'"));
    }
    install("crates", &source)
}

fn compiles_outside_checkout(shell: &Shell, hilsa: &Path) -> Outcome {
    let scratch = shell.create_temp_dir()?;
    shell.copy_file("examples/lit.hlsl", scratch.path())?;
    let _directory = shell.push_dir(scratch.path());
    cmd!(shell, "{hilsa} -T ps_6_0 -Fo lit.dxil lit.hlsl").run()?;
    if !shell.read_binary_file("lit.dxil")?.starts_with(b"DXBC") {
        return Err(format!("{} wrote no DXIL", hilsa.display()).into());
    }
    Ok(())
}

/// Runs the examples in Rust.
pub fn examples(shell: &Shell) -> Outcome {
    const TOTALS: &str = "[3, 4, 8, 9, 14, 23, 25, 31, 36, 39, 44, 52, 61, 68, 77, 80]";
    tools::install_packages(shell, &["mesa-vulkan-drivers"])?;
    cmd!(shell, "cargo build --locked --package 'hilsa-example-*'").run()?;
    cmd!(shell, "target/debug/hilsa-example-build-script").run()?;
    match cmd!(shell, "target/debug/hilsa-example-wgpu").read()?.as_str() {
        TOTALS => println!("wgpu: {TOTALS}"),
        other => return Err(format!("wgpu computed {other}, not {TOTALS}").into()),
    }
    Ok(())
}
