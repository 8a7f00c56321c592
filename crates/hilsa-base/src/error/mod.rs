//! The table of errors: each one's stable code and its wording, in a file for each subject.
//!
//! ```text
//! 401 undeclared_identifier(name) = "undeclared identifier {name}";
//! ```
//!
//! That row declares the function `error::undeclared_identifier(name)`, whose result goes to [`Diagnostics::error`],
//! and users know it as `H0401`. The wording is a format string, and each parameter is anything that is `Display`.
//!
//! A row is one fault that a user could look up, so its parameters are names, types and numbers, not sentences. The
//! wording may improve, but a code never changes its meaning, and the code of a deleted row is not used again.
//! `crates/hilsa/errors/` has a page for each subject, which lists its codes and explains those that are not obvious.
//! After changing a row, run the tests with `UPDATE_EXPECT=1` to bring its page up to date.
//!
//! [`Diagnostics::error`]: crate::Diagnostics::error

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

/// The identity of an error. It displays as `H0401`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub u16);

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "H{:04}", self.0)
    }
}

/// A row of the table with its parameters filled in. It has no place in the source until it is reported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Error {
    code: Code,
    message: Box<str>,
}

impl Error {
    #[cold]
    #[inline(never)]
    fn new(code: u16, message: fmt::Arguments<'_>) -> Error {
        Error { code: Code(code), message: fmt::format(message).into() }
    }

    /// Adds the name that was probably meant, if there is one.
    pub fn suggesting(self, name: Option<impl Display>) -> Error {
        let Some(name) = name else { return self };
        Error::new(self.code.0, format_args!("{}; did you mean '{name}'?", self.message))
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Proof that an error has been reported, so that a caller can give up without adding another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

/// One file of the table, as data for the tests that keep the table and its pages in step.
pub struct Subject {
    pub name: &'static str,
    pub codes: RangeInclusive<u16>,
    pub rows: &'static [Row],
}

pub struct Row {
    pub code: Code,
    pub name: &'static str,
    pub wording: &'static str,
}

macro_rules! errors {
    (codes $codes:expr; $($code:literal $name:ident($($parameter:ident),*) = $wording:literal;)*) => {
        pub(super) const CODES: std::ops::RangeInclusive<u16> = $codes;
        pub(super) const ROWS: &[super::Row] =
            &[$(super::Row { code: super::Code($code), name: stringify!($name), wording: $wording }),*];
        $(
            #[doc = $wording]
            #[cold]
            pub fn $name($($parameter: impl std::fmt::Display),*) -> super::Error {
                super::Error::new($code, format_args!($wording $(, $parameter = $parameter)*))
            }
        )*
    };
}

macro_rules! subjects {
    ($($name:ident),*) => {
        $(pub use $name::*;)*
        pub const SUBJECTS: &[Subject] =
            &[$(Subject { name: stringify!($name), codes: $name::CODES, rows: $name::ROWS }),*];
    };
}

mod attributes;
mod declarations;
mod driver;
mod dxil;
mod dxil_interface;
mod entry_points;
mod execution;
mod expressions;
mod intrinsics;
mod linking;
mod lowering;
mod names;
mod optimizer;
mod preprocessor;
mod root_signatures;
mod signatures;
mod spirv;
mod statements;
mod syntax;
mod templates;
mod types;

subjects! {
    preprocessor, syntax, root_signatures, names, types, declarations, attributes, expressions, statements, intrinsics,
    templates, entry_points, signatures, lowering, optimizer, dxil, dxil_interface, spirv, driver, linking,
    execution
}
