//! Direct3D's reflection interfaces, read from any DXIL container, whichever compiler wrote it.

mod bindings;
mod bitcode;
mod bitstream;
mod buffers;
mod library;
mod shader;
mod signature;
mod types;

use std::ffi::CString;

use self::bitcode::Module;
use self::library::LibraryReflection;
use self::shader::ShaderReflection;
use crate::abi::{Guid, Outcome, Status};
use crate::com::Handle;
use crate::container::{DEBUG_PROGRAM, PROGRAM, Parts, RUNTIME_DATA, STATISTICS, word};

/// A shader's reflection or a library's, as the module is.
pub fn create(parts: &Parts, interface: Option<&Guid>) -> Outcome<Handle> {
    let program = [STATISTICS, DEBUG_PROGRAM, PROGRAM].into_iter().find_map(|kind| parts.find(kind));
    let program = program.ok_or(Status::MISSING_PART)?;
    let (version, module) = word(program, 0).zip(Module::read(program)).ok_or(Status::INVALID_ARGUMENT)?;
    let reflection = match module.first("dx.shaderModel").at(0).text() {
        "lib" => {
            let library = LibraryReflection::read(&module, version, parts.find(RUNTIME_DATA));
            Handle::new(library.ok_or(Status::INVALID_CONTAINER)?)
        }
        _ => Handle::new(ShaderReflection::read(&module, version)),
    };
    reflection.query(interface)
}

/// The bits of the entry point's flags.
fn shader_flags(module: &Module) -> u64 {
    module.first("dx.entryPoints").at(4).tagged(0).wide_number()
}

const NATIVE_16_BIT_TYPES: u64 = 1 << 23;

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
