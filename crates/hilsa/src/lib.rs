//! An HLSL compiler for Direct3D 12 and Vulkan.
//!
//! ```
//! use hilsa::{NoIncludes, Options, ShaderModel, Source, Stage, Target};
//!
//! let options = Options::builder(Stage::Pixel, ShaderModel::V6_0).target(Target::Vulkan1_1).build()?;
//! let source = Source::from("float4 main() : SV_Target { return 1; }");
//! let output = hilsa::compile("white.hlsl", &source, &options, &mut NoIncludes)?;
//! assert_eq!(output.object[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Options::parse`] takes DXC's arguments instead. A [`Compiler`] shares work between compiles and threads.
//!
//! # Includes
//!
//! The compiler does no I/O and holds no global state, so it also runs as WebAssembly. `#include`d files come through
//! [`Includes`]: from the disk with [`FileSystem`], or from wherever they are kept.
//!
//! ```
//! struct Headers;
//!
//! impl hilsa::Includes for Headers {
//!     fn load(&mut self, path: &str) -> std::io::Result<Option<hilsa::Source>> {
//!         Ok((path == "shaders/tint.hlsli").then(|| "static const float TINT = 0.5;".into()))
//!     }
//! }
//!
//! let source = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }".into();
//! let output = hilsa::compile("shaders/grey.hlsl", &source, &hilsa::Options::parse(["-Tps_6_0"])?, &mut Headers)?;
//! assert_eq!(output.included, ["shaders/tint.hlsli"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! An [`Error`] displays as the command would print it, and holds each [`Diagnostic`] as data.
//!
//! ```
//! let source = "float4 main() : SV_Target { return tint; }".into();
//! let result = hilsa::compile("a.hlsl", &source, &hilsa::Options::parse(["-Tps_6_0"])?, &mut hilsa::NoIncludes);
//! let Err(hilsa::Error::Rejected(diagnostics)) = result else { panic!("nothing declares tint") };
//! let place = diagnostics[0].location.as_ref().unwrap();
//! assert_eq!((place.line, place.column), (1, 36));
//! assert!(diagnostics[0].to_string().starts_with("a.hlsl:1:36: error: "));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod back_end;
mod binding_table;
mod builder;
#[doc(hidden)]
pub mod cache;
#[doc(hidden)]
pub mod command;
mod compiler;
#[doc(hidden)]
pub mod cpu;
mod deep;
mod diagnostic;
mod disassembly;
mod error_code;
mod file_system;
mod front_end;
mod includes;
mod link;
mod log;
#[doc(hidden)]
pub mod observed;
mod options;
mod pipeline;
#[doc(hidden)]
pub mod prefix;
pub mod reflection;
mod report;
mod source;
mod stopwatch;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub use builder::{HlslVersion, OptionsBuilder, ShaderModel, Stage, Target};
pub use command::ArgumentError;
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Location, Note, Severity};
pub use disassembly::{DisassemblyError, disassemble};
pub use error_code::ErrorCode;
pub use file_system::FileSystem;
pub use includes::{Includes, NoIncludes};
pub use link::{Library, link};
pub use options::Options;
pub use source::Source;

/// What a successful compile gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// A signed DXIL container or a SPIR-V module, or the text that `-P` or `--emit` asks for.
    pub object: Vec<u8>,
    /// The object as assembly text, if [`Options::with_listing`] or `-Fc` asks for it.
    pub listing: String,
    /// What `-Fre` writes for DXIL: the reflection data, whether or not the container keeps it.
    pub reflection_data: Vec<u8>,
    /// What `-Frs` writes for DXIL: a container with only the root signature. Empty where there is none.
    pub root_signature: Vec<u8>,
    /// What `-Fsh` writes for DXIL: a word of flags, then the shader's MD5.
    pub hash: Vec<u8>,
    /// What `-Fd` writes for DXIL: the debug information, with `-Zi`.
    pub pdb: Vec<u8>,
    /// The name under which debuggers look for `pdb`.
    pub pdb_name: String,
    /// The shader's interface, if [`Options::with_reflection`] asks for it.
    pub reflection: Option<reflection::Reflection>,
    /// The warnings that are switched on.
    pub warnings: Vec<Diagnostic>,
    /// The path of each file that was included, once, in the order in which they were first read.
    pub included: Vec<String>,
    /// With `--time-passes`, how long each step took. The steps may change between releases.
    pub times: Vec<(&'static str, Duration)>,
}

impl Output {
    fn of(object: impl Into<Vec<u8>>) -> Output {
        Output { object: object.into(), ..Output::default() }
    }
}

/// Why a compile failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The source is wrong, or uses what is not supported. Holds at least one error, and any warnings.
    Rejected(Vec<Diagnostic>),
    /// A fault in the compiler.
    Internal(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Rejected(diagnostics) => diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}")),
            Error::Internal(fault) => write!(f, "internal compiler error: {fault}"),
        }
    }
}

impl std::error::Error for Error {}

/// Compiles `source`. Its `path` names it in diagnostics, and is where its `#include`s are looked for first.
///
/// A stack of 1 MB is enough. A source that nests far more deeply than people write is compiled on a thread of its
/// own, while `includes` is still called only on this one.
pub fn compile(path: &str, source: &Source, options: &Options, includes: &mut dyn Includes) -> Result<Output, Error> {
    catch_panic(|| pipeline::run(pipeline::Job { path, source, options }, includes))?
}

fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Internal(message.unwrap_or("a panic with no message").to_owned())
    })
}
