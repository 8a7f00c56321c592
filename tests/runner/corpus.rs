//! Holds whatever compiles, among the fuzzer's inputs in the folder `HILSA_CORPUS`, to its validator.

#[path = "../../fuzz/src/input.rs"]
mod input;

use std::path::Path;
use std::{env, fs};

use hilsa::{Error, NoIncludes, Options, Source};
use libtest_mimic::Trial;

use crate::case::Target;
use crate::{Checked, tools};

/// One for each input that compiles, so that their number can be read from the result.
pub fn trials() -> impl Iterator<Item = Trial> {
    let files = env::var_os("HILSA_CORPUS").into_iter().flat_map(|folder| fs::read_dir(folder).expect("a folder"));
    files.filter_map(|file| {
        let path = file.expect("the folder is readable").path();
        let name = format!("corpus/{}", path.file_name()?.display());
        let compiled = compile(&path).transpose()?;
        Some(Trial::test(name, || {
            let (arguments, object) = compiled?;
            let target = if object.starts_with(b"DXBC") { Target::Dxil } else { Target::Spirv };
            tools::validate(target, &object, &Vec::from_iter(arguments.split(' '))).map(drop)
        }))
    })
}

/// The arguments and the object, if the input is a shader that compiles.
fn compile(path: &Path) -> Checked<Option<(String, Vec<u8>)>> {
    let bytes = fs::read(path)?;
    let Some((arguments, source)) = input::split(&bytes) else { return Ok(None) };
    let is_no_shader = |argument: &&str| ["emit", "rootsig_1", "-P", "/P"].iter().any(|part| argument.contains(part));
    let Some(options) = Options::parse(&arguments).ok().filter(|_| !arguments.iter().any(is_no_shader)) else {
        return Ok(None);
    };
    match hilsa::compile("main.hlsl", &Source::decode(source), &options, &mut NoIncludes) {
        Ok(output) => Ok(Some((arguments.join(" "), output.object))),
        Err(Error::Rejected(_)) => Ok(None),
        Err(fault) => Err(fault.into()),
    }
}
