//! Everything that decides what a compile gives.

use std::num::NonZeroUsize;

use hilsa_base::Config;
use hilsa_syntax::WarningLevel;

use crate::command::parse_options;
use crate::front_end::Checking;
use crate::{ArgumentError, OptionsBuilder, ShaderModel, Stage};

/// The settings of a compile, checked against each other. They come from [`Options::builder`] or [`Options::parse`].
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) config: Config,
    pub(crate) product: Product,
    pub(crate) warnings: WarningFlags,
    pub(crate) times_steps: bool,
    pub(crate) reflects: bool,
    pub(crate) checking: Checking,
}

impl Options {
    /// Starts from DXC's defaults: DXIL, HLSL 2021, and an entry point called `main`.
    pub fn builder(stage: Stage, model: ShaderModel) -> OptionsBuilder {
        OptionsBuilder::new(stage, model)
    }

    /// Reads DXC's arguments, such as `["-T", "ps_6_0", "-D", "FOG=1"]`, without the names of input or output files.
    pub fn parse(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Options, ArgumentError> {
        parse_options(arguments)
    }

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Debug, Default)]
pub(crate) struct WarningFlags {
    /// `-no-warnings`.
    pub silent: bool,
    /// `-WX`.
    pub are_errors: bool,
    /// Each `-W…` by what follows the `W`. Later ones win.
    pub named: Vec<String>,
    /// `-fno-diagnostics-show-option`.
    pub hides_names: bool,
    /// `-ferror-limit`.
    pub error_limit: Option<NonZeroUsize>,
}

/// The warnings that are errors until a flag or pragma names them. `-no-warnings` leaves them on.
const ERRORS_BY_DEFAULT: [&str; 1] = ["return-type"];

impl WarningFlags {
    /// `pragma` is what `#pragma dxc diagnostic` says at the warning's place, which overrides the `-W…` flags.
    pub fn level(&self, name: &str, pragma: Option<WarningLevel>) -> WarningLevel {
        let is_grave = ERRORS_BY_DEFAULT.contains(&name);
        let (mut is_on, mut is_error) = (true, self.are_errors || is_grave);
        for flag in &self.named {
            let (is_set, flag) = flag.strip_prefix("no-").map_or((true, flag.as_str()), |rest| (false, rest));
            if flag == name || flag == "everything" {
                is_on = is_set;
            } else if flag == "error" || flag.strip_prefix("error=") == Some(name) {
                is_error = is_set;
            }
        }
        match pragma.unwrap_or(if is_on { WarningLevel::Warning } else { WarningLevel::Ignored }) {
            WarningLevel::Warning if self.silent && !(is_grave && is_error) => WarningLevel::Ignored,
            WarningLevel::Warning if is_error => WarningLevel::Error,
            level => level,
        }
    }
}
