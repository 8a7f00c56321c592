//! The other platforms, from Linux: macOS and Windows are checked, WebAssembly is run under Node, and Windows under Wine.

mod wine;

use std::path::PathBuf;

use xshell::{Cmd, Shell, cmd};

use crate::{Outcome, tools};

/// A standard library works only with its own compiler, and conda-forge has all of these for this one.
const RUST: &str = "1.96.0";
const HOST: &str = "x86_64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";
const WASM: &str = "wasm32-unknown-unknown";
const WINDOWS: &str = "x86_64-pc-windows-msvc";

const TOOLCHAIN: &str = "target/tools/rust";
const BUILDS: &str = "target/platforms";

/// Exits with what the module's `main` gives.
const WASM_RUNNER: &str = "WebAssembly.instantiate(fs.readFileSync(process.argv[1]))\
                           .then(({ instance }) => process.exit(instance.exports.main(0, 0)))";

pub fn run(shell: &Shell, names: &[String]) -> Outcome {
    install_toolchain(shell)?;
    let all = ["macos", "windows", "wasm", "wine"].map(String::from);
    for name in if names.is_empty() { &all } else { names } {
        match name.as_str() {
            "macos" => check(shell, MACOS)?,
            "windows" => check(shell, WINDOWS)?,
            "wasm" => wasm(shell)?,
            "wine" => wine::run(shell)?,
            _ => return Err(format!("'{name}' is not one of {}", all.join(", ")).into()),
        }
    }
    Ok(())
}

fn install_toolchain(shell: &Shell) -> Outcome {
    let libraries = [HOST, MACOS, WASM, WINDOWS];
    if libraries.iter().all(|target| shell.path_exists(format!("{TOOLCHAIN}/lib/rustlib/{target}"))) {
        return Ok(());
    }
    let packages = libraries.map(|target| format!("rust-std-{target}={RUST}"));
    let prefix = absolute(shell, TOOLCHAIN);
    // Its dependencies are a C compiler, which the machine has.
    Ok(cmd!(shell, "micromamba create -q -y --no-deps -p {prefix} -c conda-forge rust={RUST} {packages...}").run()?)
}

fn absolute(shell: &Shell, path: &str) -> PathBuf {
    shell.current_dir().join(path)
}

fn cargo<'a>(shell: &'a Shell, action: &str, target: &str) -> Cmd<'a> {
    cmd!(shell, "cargo {action} --locked --target-dir {BUILDS} --target {target}")
        .env("RUSTC", absolute(shell, TOOLCHAIN).join("bin/rustc"))
        .env("CARGO_INCREMENTAL", "0")
}

/// Everything but the examples, which would only check wgpu.
fn check(shell: &Shell, target: &str) -> Outcome {
    Ok(cargo(shell, "check", target).args(["--all-targets", "--workspace", "--exclude", "hilsa-example-*"]).run()?)
}

fn wasm(shell: &Shell) -> Outcome {
    tools::install_packages(shell, &["nodejs"])?;
    let native = cmd!(shell, "cargo run --locked --bin fingerprints").read()?;
    cargo(shell, "build", WASM).args(["--package", "hilsa-wasm-test"]).env("NATIVE_FINGERPRINTS", &native).run()?;
    let node = cmd!(shell, "node --eval {WASM_RUNNER} {BUILDS}/{WASM}/debug/fingerprints.wasm");
    node.run()
        .map_err(|error| format!("{error}\nThe status counts these lines, to the first that differs:\n{native}"))?;
    println!("wasm: {} outputs are the same bytes as the native ones", native.lines().count());
    Ok(())
}
