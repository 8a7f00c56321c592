//! Why a run stopped.

use hilsa_base::{Error, Span, error};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub span: Span,
    pub error: Error,
    /// The thread, the calls that led here, and whatever else took part. The thread's note has no span.
    pub notes: Vec<(Span, String)>,
}

impl Fault {
    pub(crate) fn new(span: Span, error: Error) -> Fault {
        Fault { span, error, notes: Vec::new() }
    }

    /// Holds `count` to a limit.
    pub(crate) fn limit(span: Span, count: u64, limit: u64, things: &str) -> Result<(), Fault> {
        if count <= limit { Ok(()) } else { Err(Fault::new(span, error::cpu_limit(limit, things))) }
    }
}
