//! Runs HLSL shaders on the CPU, and reports undefined behaviour. It needs no driver, and does no I/O.
//!
//! ```
//! use hilsa::{NoIncludes, Options};
//! use hilsa_run::{Pipeline, Settings, Shader};
//!
//! let source = "
//!     StructuredBuffer<float> In;
//!     RWStructuredBuffer<float> Out;
//!     [numthreads(2, 1, 1)]
//!     void main(uint i : SV_DispatchThreadID) { Out[i] = sqrt(In[i]); }";
//! let mut shader = Shader::compile("roots.hlsl", &source.into(), &Options::parse(["-Tcs_6_0"])?, &mut NoIncludes)?;
//! let pipeline = Pipeline::default().with_buffer("In", &[9.0f32, 16.0]).with_buffer("Out", &[0.0f32; 2]);
//! let run = shader.run(&pipeline, &Settings::default())?;
//! assert_eq!(run.buffer("Out").unwrap().numbers::<f32>(), [3.0, 4.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Pipeline::parse`] reads the files of `hilsa run`, which also describe textures, samplers and registers. A
//! [`Suite`] holds the functions that a source marks `[test]`.
//!
//! # Undefined behaviour
//!
//! A run ends at the first [`Fault`], which displays as the compiler's errors do.
//!
//! ```
//! # use hilsa::{NoIncludes, Options};
//! # use hilsa_run::{Error, Pipeline, Settings, Shader};
//! let source = "
//!     RWStructuredBuffer<uint> Sum;
//!     [numthreads(64, 1, 1)]
//!     void main(uint i : SV_GroupIndex) { Sum[0] += i; }";
//! let mut shader = Shader::compile("sum.hlsl", &source.into(), &Options::parse(["-Tcs_6_0"])?, &mut NoIncludes)?;
//! let result = shader.run(&Pipeline::default().with_buffer("Sum", &[0u32]), &Settings::default());
//! let Err(Error::Fault(race)) = result else { panic!("the threads race") };
//! assert_eq!(race.diagnostic.location.unwrap().line, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod bind;
mod buffer;
#[doc(hidden)]
pub mod debug;
mod error;
mod number;
mod pipeline;
mod run;
mod shader;
mod table;
mod testing;
mod value;
mod view;

pub use buffer::Buffer;
pub use error::{Error, Fault, Problem};
pub use number::Number;
pub use pipeline::Pipeline;
pub use run::Run;
pub use shader::{Settings, Shader, WaveSize};
pub use testing::{Coverage, Suite, Verdict, junit};

/// What `printf` printed, as text in which each call ends a line.
#[doc(hidden)]
pub fn lines(printed: &[String]) -> String {
    printed.iter().flat_map(|text| [text.as_str(), if text.ends_with('\n') { "" } else { "\n" }]).collect()
}
