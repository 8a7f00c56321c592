//! The codes of errors, and their explanations.
//!
//! The explanations are the manual's own pages in `errors/`, with a section for each code. `tests/errors.rs` keeps
//! them in step with the table in `hilsa_base::error`, and compiles their examples.

use std::fmt::{self, Display, Formatter};

use hilsa_base::error::Code;

macro_rules! pages {
    ($($subject:ident),*) => {
        &[$(include_str!(concat!("../errors/", stringify!($subject), ".md"))),*]
    };
}

const PAGES: &[&str] = pages! {
    preprocessor, syntax, root_signatures, names, types, declarations, attributes, expressions, statements, intrinsics,
    templates, entry_points, signatures, lowering, optimizer, dxil, dxil_interface, spirv, driver, linking,
    execution
};

/// The identity of an error, which keeps its meaning between releases. It displays as `H0401`.
///
/// ```
/// let code = hilsa::ErrorCode::parse("H0401").unwrap();
/// assert!(code.explanation().contains("undeclared identifier"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ErrorCode(pub(crate) Code);

impl ErrorCode {
    /// Reads a code such as `H0401`, or only its number. `None` if no error has that code.
    pub fn parse(text: &str) -> Option<ErrorCode> {
        let code = ErrorCode(Code(text.strip_prefix(['H', 'h']).unwrap_or(text).parse().ok()?));
        (!code.explanation().is_empty()).then_some(code)
    }

    /// The error's wording, in Markdown. Where that is not plain enough, a reason follows, with a wrong and a right
    /// example.
    pub fn explanation(self) -> &'static str {
        let heading = self.to_string();
        let mut sections = PAGES.iter().flat_map(|page| page.split("\n## "));
        sections.find_map(|section| section.strip_prefix(&heading)).unwrap_or_default().trim()
    }
}

impl Display for ErrorCode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
