//! What a release must be: hardened, optimised with its profile, small, and usable where DXC's was.

use std::path::Path;

use xshell::{Shell, cmd};

use crate::{Outcome, tools};

/// Besides the compiler, that holds the linker, the language server, the machine that runs shaders, and the C library.
/// The profile makes it larger still, by inlining.
const MOST_COMMAND_BYTES: u64 = 13_000_000;

/// Its name, and how it shows in the file's headers, as `readelf` lists them with single spaces.
type Property = (&'static str, fn(&str) -> bool);

const OF_BOTH: [Property; 4] = [
    ("position-independent", |headers| headers.contains("Elf file type is DYN") && !headers.contains("TEXTREL")),
    ("fully RELRO", |headers| headers.contains("GNU_RELRO") && headers.contains("BIND_NOW")),
    ("free of executable data", |headers| headers.contains("GNU_STACK") && !headers.contains(" RWE ")),
    // A profile names functions by hashes of their crates' features, so it fits the library only while the compiler's
    // dependencies have the same features there as in the command.
    ("optimised with the profile", |headers| hot_bytes(headers).is_some_and(|bytes| bytes > 100_000)),
];

const STATIC: Property = ("static", |headers| !headers.contains("INTERP") && !headers.contains("(NEEDED)"));

/// The size is the fifth column, after the section's name, type, address and offset.
fn hot_bytes(headers: &str) -> Option<u64> {
    let size = headers.split(' ').skip_while(|&word| word != ".text.hot").nth(4)?;
    u64::from_str_radix(size, 16).ok()
}

pub fn run(shell: &Shell, release: &Path) -> Outcome {
    let command = release.join("bin/hilsa");
    has(shell, &command, &[&OF_BOTH[..], &[STATIC]].concat())?;
    has(shell, &release.join("lib/libdxcompiler.so"), &OF_BOTH)?;
    stands_in_for_dxc(shell, release)?;
    let size = command.metadata()?.len();
    println!("the command has {size} bytes");
    if size < MOST_COMMAND_BYTES { Ok(()) } else { Err(format!("it must have under {MOST_COMMAND_BYTES}").into()) }
}

fn has(shell: &Shell, file: &Path, properties: &[Property]) -> Outcome {
    let headers = cmd!(shell, "readelf --wide --segments --sections --dynamic {file}").env("LC_ALL", "C").read()?;
    let headers = headers.split_whitespace().collect::<Vec<_>>().join(" ");
    match properties.iter().find(|(_, holds)| !holds(&headers)) {
        Some((name, _)) => Err(format!("{} is not {name}", file.display()).into()),
        None => Ok(()),
    }
}

/// Builds a CMake project that knows only DXC's names, and is given only the release's path.
fn stands_in_for_dxc(shell: &Shell, release: &Path) -> Outcome {
    tools::install_packages(shell, &["cmake", "g++", "ninja-build"])?;
    let build = shell.create_temp_dir()?;
    let build = build.path();
    cmd!(shell, "cmake -G Ninja -S examples/dxc -B {build} -DCMAKE_PREFIX_PATH={release}").run()?;
    let found = shell.read_file(build.join("CMakeCache.txt"))?;
    for path in ["bin/dxc", "lib/libdxcompiler.so", "include"] {
        if !found.contains(&format!("={}\n", release.join(path).display())) {
            return Err(format!("CMake did not find the release's {path}").into());
        }
    }
    cmd!(shell, "cmake --build {build}").run()?;
    // Cargo puts its own builds of the library on that path.
    cmd!(shell, "{build}/compile examples/lit.hlsl {build}/library.dxil").env_remove("LD_LIBRARY_PATH").run()?;
    Ok(cmd!(shell, "cmp {build}/lit.dxil {build}/library.dxil").run()?)
}
