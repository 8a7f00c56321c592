//! Why a shader did not run to its end, or did not give what was expected.

use std::fmt::{self, Display, Formatter};

use hilsa::Diagnostic;

/// It displays as the command would print it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The source does not compile.
    Compile(hilsa::Error),
    /// The pipeline or the settings are wrong, or do not fit the shader.
    Invalid(Problem),
    /// The shader did something undefined, or an assertion failed.
    Fault(Box<Fault>),
    /// A buffer is not what the pipeline's `Results` say, or depends on the wave's size.
    Mismatch(Problem),
}

/// What ended a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// Its notes name the thread, and the calls that led there.
    pub diagnostic: Diagnostic,
    /// What `printf` had printed until then.
    pub printed: Vec<String>,
}

/// An error that has no place in the shader's code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// `FILE:LINE:COLUMN`, in a pipeline file or at a resource's declaration.
    pub place: Option<String>,
    /// What is wrong. The wording may change between releases.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Problem {
        Problem { place: None, message: message.into() }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: error: {}", self.place.as_deref().unwrap_or("hilsa"), self.message)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Error::Compile(error) => f.write_str(error.to_string().trim_end()),
            Error::Invalid(problem) | Error::Mismatch(problem) => problem.fmt(f),
            Error::Fault(fault) => fault.diagnostic.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error::Invalid(problem)
    }
}
