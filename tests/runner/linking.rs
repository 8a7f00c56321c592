//! Runs each file under `tests/linking`. It is compiled once for each number that it compares `PART` with, by hilsa, by
//! DXC and by the two in turn, and the libraries are linked. An `args` comment has the libraries' flags, a `|`, and the
//! linker's.

use hilsa::{Error, FileSystem, Library, Options};
use libtest_mimic::Trial;

use crate::case::{Case, Listing, Target};
use crate::{Checked, execute, files, tools};

/// Which compiler makes the even parts, and which the odd ones.
const MIXES: [[Compiler; 2]; 4] = {
    use Compiler::*;
    [[Hilsa, Hilsa], [Dxc, Dxc], [Hilsa, Dxc], [Dxc, Hilsa]]
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Compiler {
    Hilsa,
    Dxc,
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let trial = |path: std::path::PathBuf| {
        let name = path.with_extension("").to_string_lossy().replace("tests/", "");
        Trial::test(name, move || run(&Case::read(&path)?))
    };
    files("tests/linking", "hlsl").map(trial).chain([Trial::test("linking/damaged", damaged)])
}

fn run(case: &Case) -> Checked {
    for configuration in &case.configurations {
        let (compiling, linking) = configuration.split_once('|').ok_or("`args` needs a `|`")?;
        // The tests' DXC is older than shader model 6.9.
        let compilers =
            if compiling.contains("6_9") { &[Compiler::Hilsa][..] } else { &[Compiler::Hilsa, Compiler::Dxc] };
        let parts: Vec<_> = compilers.iter().map(|&it| parts(case, it, compiling)).collect::<Result<_, _>>()?;
        for mix in MIXES.into_iter().filter(|mix| mix.iter().all(|it| compilers.contains(it))) {
            let chosen: Vec<_> = (0..parts[0].len()).map(|part| &parts[mix[part % 2] as usize][part][..]).collect();
            check(case, link(&chosen, linking))
                .map_err(|failure| format!("{configuration}, from {mix:?}: {}", failure.message().unwrap_or("")))?;
        }
    }
    Ok(())
}

fn parts(case: &Case, compiler: Compiler, flags: &str) -> Checked<Vec<Vec<u8>>> {
    let text = std::fs::read_to_string(&case.path)?;
    let compile = |part: usize| {
        let define = format!("-DPART={part}");
        let arguments: Vec<_> = flags.split_whitespace().chain([&*define]).collect();
        if let Compiler::Hilsa = compiler {
            return Ok(hilsa::compile(&case.path, &case.source, &Options::parse(arguments)?, &mut FileSystem)?.object);
        }
        let object = tempfile::NamedTempFile::new()?;
        tools::run(tools::own("dxc").args(arguments).arg("-Fo").arg(object.path()).arg(&case.path))?;
        Ok(std::fs::read(object)?)
    };
    (0..).take_while(|part| text.contains(&format!("PART == {part}"))).map(compile).collect()
}

fn link(containers: &[&[u8]], flags: &str) -> Result<Vec<u8>, Error> {
    let read = |(part, container): (usize, &&[u8])| Library::read(&format!("part{part}"), container);
    let libraries: Vec<_> = containers.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    let options = Options::parse(flags.split_whitespace()).expect("the test's flags are right");
    Ok(hilsa::link(&libraries.iter().collect::<Vec<_>>(), &options)?.object)
}

fn check(case: &Case, linked: Result<Vec<u8>, Error>) -> Checked {
    let object = match (linked, &case.expected[..]) {
        (Ok(object), []) => object,
        (Err(Error::Rejected(found)), expected)
            if found.len() == expected.len()
                && expected.iter().all(|it| found.iter().any(|found| found.message.contains(&it.fragment))) =>
        {
            return Ok(());
        }
        (Ok(_), _) => return Err("it links".into()),
        (Err(fault), _) => return Err(fault.into()),
    };
    case.check_listing(Listing::Target(Target::Dxil), &tools::validate(Target::Dxil, &object, &[])?)?;
    if !case.has_outputs() {
        return Ok(());
    }
    // A library that was linked must serve for another link.
    let is_library = Library::read("linked", &object).is_ok();
    execute::check(case, Target::Dxil, &if is_library { link(&[&object], "-T cs_6_3")? } else { object })
}

/// With a few bits of its program changed, a library is refused or linked, and the linker never panics.
fn damaged() -> Checked {
    let (mut random, mut linked) = (fastrand::Rng::with_seed(1), 0);
    for name in ["arguments", "control-flow", "tessellation", "rays"] {
        let case = Case::read(format!("tests/linking/{name}.hlsl").as_ref())?;
        let (compiling, linking) = case.configurations[0].split_once('|').ok_or("`args` needs a `|`")?;
        for parts in [parts(&case, Compiler::Hilsa, compiling)?, parts(&case, Compiler::Dxc, compiling)?] {
            for _ in 0..std::env::var("HILSA_DAMAGE").map_or(Ok(100), |rounds| rounds.parse())? {
                let mut parts = parts.clone();
                let victim = random.choice(&mut parts).ok_or("no parts")?;
                for _ in 0..random.u8(1..3) {
                    *random.choice(&mut *victim).ok_or("no bytes")? ^= 1 << random.u8(..8);
                }
                match link(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), linking) {
                    Ok(_) => linked += 1,
                    Err(Error::Rejected(_)) => {}
                    Err(fault) => return Err(format!("{name}: {fault}").into()),
                }
            }
        }
    }
    if linked > 0 { Ok(()) } else { Err("the damage never got past the reader".into()) }
}
