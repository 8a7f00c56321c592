//! Everything that decides what a compile gives.

use std::num::NonZeroUsize;

use hilsa_base::warning::{self, WarningLevel};
use hilsa_base::{Config, Warning};
use hilsa_syntax::WarningPragmas;

use crate::back_end::BackEnd;

/// The settings of a compile, checked against each other. They come from [`Options::builder`] or [`Options::parse`].
#[derive(Clone, Debug, Hash)]
pub struct Options {
    pub(crate) config: Config,
    pub(crate) back_end: BackEnd,
    pub(crate) product: Product,
    pub(crate) warnings: WarningFlags,
    pub(crate) times_steps: bool,
    pub(crate) reflects: bool,
}

impl Options {
    /// Asks for [`Output::reflection`](crate::Output::reflection) too, as `--reflect` does.
    #[must_use]
    pub fn with_reflection(mut self) -> Options {
        self.reflects = true;
        self
    }

    /// Asks for [`Output::listing`](crate::Output::listing) too, as `-Fc` does.
    #[must_use]
    pub fn with_listing(mut self) -> Options {
        self.config.listing = true;
        self
    }

    /// For the project's tests, which run single stages.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Product {
    Shader,
    /// `-T rootsig_1_x`: a container with only the root signature.
    RootSignature,
    /// `-P`.
    Preprocessed,
    /// `--emit ir`: the IR's text after a step.
    Ir(Step),
}

/// The steps of the pipeline that give or change IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Lower,
    Prepare,
    Legalize,
    Finish,
}

impl Step {
    pub fn name(self) -> &'static str {
        ["lower", "prepare", "legalize", "finish"][self as usize]
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct WarningFlags {
    /// `-no-warnings`.
    pub silent: bool,
    /// `-WX`.
    pub are_errors: bool,
    /// In the order of the command line, where a later one overrides an earlier one.
    pub switches: Vec<Switch>,
    /// `-fno-diagnostics-show-option`: neither the names of warnings nor the codes of errors are shown.
    pub hides_names: bool,
    /// `-ferror-limit`.
    pub error_limit: Option<NonZeroUsize>,
}

/// One `-W…`.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Switch {
    /// False with `no-`.
    is_set: bool,
    subject: Subject,
}

#[derive(Clone, Debug, Hash)]
enum Subject {
    /// `-WNAME`.
    Warning(String),
    /// `-Werror=NAME`.
    Error(String),
    /// `-Werror`.
    AllErrors,
}

impl Switch {
    /// Reads what follows the `W`.
    pub fn parse(text: &str) -> Switch {
        let (is_set, text) = text.strip_prefix("no-").map_or((true, text), |rest| (false, rest));
        let subject = match text.strip_prefix("error").map(|rest| rest.strip_prefix(['=', '-'])) {
            _ if text == "error" => Subject::AllErrors,
            Some(Some(name)) => Subject::Error(name.to_owned()),
            _ => Subject::Warning(text.to_owned()),
        };
        Switch { is_set, subject }
    }
}

impl WarningFlags {
    /// `pragma` is what `#pragma dxc diagnostic` says at the warning's place, which overrides the `-W…` flags.
    pub fn level(&self, warning: Warning, pragma: Option<WarningLevel>) -> WarningLevel {
        let default = warning.default_level();
        let is_error_by_default = default == WarningLevel::Error;
        let (mut is_on, mut are_errors) = (default != WarningLevel::Ignored, self.are_errors);
        let mut is_error = is_error_by_default.then_some(true);
        for &Switch { is_set, ref subject } in &self.switches {
            match subject {
                Subject::Warning(named) if warning.is_covered_by(named) => is_on = is_set,
                Subject::Error(named) if warning.is_covered_by(named) => {
                    (is_on, is_error) = (is_on || is_set, Some(is_set))
                }
                Subject::AllErrors => are_errors = is_set,
                _ => {}
            }
        }
        match pragma.unwrap_or(if is_on { WarningLevel::Warning } else { WarningLevel::Ignored }) {
            WarningLevel::Warning if self.silent && !(is_error_by_default && is_error == Some(true)) => {
                WarningLevel::Ignored
            }
            WarningLevel::Warning if is_error.unwrap_or(are_errors) => WarningLevel::Error,
            level => level,
        }
    }

    /// Whether a warning is on anywhere, and so worth looking for.
    pub fn may_show(&self, warning: Warning, pragmas: &WarningPragmas) -> bool {
        self.level(warning, None) != WarningLevel::Ignored || pragmas.may_enable(warning)
    }

    /// The names in the switches that no warning or group has.
    pub fn unknown_names(&self) -> impl Iterator<Item = &str> {
        self.switches.iter().filter_map(|switch| match &switch.subject {
            Subject::Warning(name) | Subject::Error(name) => {
                Some(name.as_str()).filter(|name| !warning::is_known(name))
            }
            Subject::AllErrors => None,
        })
    }
}
