//! Direct3D's reflection interfaces, read from any DXIL container, whichever compiler wrote it.

mod bindings;
mod buffers;
mod library;
mod shader;
mod signature;
mod types;

use std::ffi::CString;

use hilsa_inspect::bitcode::Module;
use hilsa_inspect::container::{Parts, RUNTIME_DATA, word};

use self::library::LibraryReflection;
use self::shader::ShaderReflection;
use crate::abi::{Guid, Outcome, Status};
use crate::com::Handle;

/// A shader's reflection or a library's, as the module is.
pub fn create(parts: &Parts, interface: Option<&Guid>) -> Outcome<Handle> {
    let program = parts.reflected().ok_or(Status::MISSING_PART)?;
    let (version, module) = word(program, 0).zip(Module::declarations(program)).ok_or(Status::INVALID_ARGUMENT)?;
    let reflection = match module.first("dx.shaderModel").at(0).text() {
        "lib" => {
            let library = LibraryReflection::read(&module, version, parts.find(RUNTIME_DATA));
            Handle::new(library.ok_or(Status::INVALID_CONTAINER)?)
        }
        _ => Handle::new(ShaderReflection::read(&module, version)),
    };
    reflection.query(interface)
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
