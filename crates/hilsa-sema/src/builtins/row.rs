//! A row of the table of built-ins, and the `const` functions with which rows are written.

use hilsa_base::{Error, ShaderModel, Stage, Stages};
use hilsa_ir::{Builder, Effect, Op, Value};

use super::call::Call;
use super::receivers::Receiver;
use super::signature::{ArgumentType, ScalarSet, Signature};
use crate::Settings;
use crate::types::Scalar;

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    /// The first shader model whose DXIL has it.
    pub model: ShaderModel,
    pub(super) receiver: Receiver,
    pub(super) signature: Signature,
    /// What `T` may be in the signature.
    pub(super) scalars: ScalarSet,
    pub(super) stages: Availability,
    pub(super) action: Action,
    pub(super) precondition: Option<Precondition>,
}

impl Builtin {
    /// Whether it is one operation, whose result depends on its operands alone.
    pub fn is_pure(&self) -> bool {
        matches!(self.action, Action::Whole(op) | Action::Lanes(op) if op.effect() == Effect::Pure)
    }
}

/// Some rows, and a line of help for each. As one string, the help has no pointers to relocate at start-up.
pub(super) struct Rows(pub &'static [Builtin], pub &'static str);

/// A list of rows, each after its help as a doc comment.
macro_rules! rows {
    ($($(#[doc = $help:literal])? $name:ident $(! $marked:tt)? $(($($argument:tt)*))? $(.$method:ident $given:tt)*),* $(,)?) => {
        Rows(&[$($name $(! $marked)? $(($($argument)*))? $(.$method $given)*),*], concat!($($($help,)? "\n"),*))
    };
}
pub(super) use rows;

/// A rule that a signature cannot express, given the built-in's name, the scalar type of the object's texels and the
/// arguments. It is checked for every call, even one that no shader reaches.
pub(super) type Precondition = fn(&str, &Settings, Scalar, &[ArgumentType]) -> Result<(), Error>;

/// The stages that may call a built-in.
#[derive(Clone, Copy, Debug)]
pub(super) enum Availability {
    Stages(Stages),
    /// The stages that have derivatives.
    Derivatives,
    /// Every stage, less those that the arguments rule out.
    ByArguments(fn(&[ArgumentType]) -> Stages),
}

/// What a call becomes in the IR.
#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    /// One instruction, whose operands are the object and the arguments.
    Whole(Op),
    /// An operation that works component by component: one instruction, or one for each row of a matrix.
    Lanes(Op),
    /// Whatever the function builds.
    Expand(fn(&mut Builder, &Call) -> Value),
    /// An expansion that may refuse the call. Only calls that a shader reaches are refused.
    Checked(fn(&mut Builder, &Call) -> Result<Value, Error>),
    Special(Special),
}

/// The built-ins that lowering expands itself, since they act on an entry point's interface or take strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    StreamAppend,
    StreamRestart,
    ExecutionMode,
    ExecutionModeId,
    Print,
    Assert,
}

/// A function whose `T` is one of `scalars`, in every stage and shader model.
pub(super) const fn function(name: &'static str, scalars: ScalarSet, signature: Signature, action: Action) -> Builtin {
    let stages = Availability::Stages(Stages::ALL);
    Builtin {
        name,
        model: ShaderModel(0),
        receiver: Receiver::None,
        signature,
        scalars,
        stages,
        action,
        precondition: None,
    }
}

/// A function whose signature has no `T`.
pub(super) const fn plain(name: &'static str, signature: Signature, action: Action) -> Builtin {
    function(name, ScalarSet::Any, signature, action)
}

pub(super) const fn method(receiver: Receiver, name: &'static str, signature: Signature, action: Action) -> Builtin {
    plain(name, signature, action).on(receiver)
}

impl Builtin {
    pub(super) const fn on(self, receiver: Receiver) -> Builtin {
        Builtin { receiver, ..self }
    }

    /// From shader model 6.`minor`.
    pub(super) const fn since(self, minor: u8) -> Builtin {
        Builtin { model: ShaderModel(minor), ..self }
    }

    pub(super) const fn within(self, stages: Stages) -> Builtin {
        Builtin { stages: Availability::Stages(stages), ..self }
    }

    pub(super) const fn only(self, stage: Stage) -> Builtin {
        self.within(Stages::of(&[stage]))
    }

    pub(super) const fn requiring(self, precondition: Precondition) -> Builtin {
        Builtin { precondition: Some(precondition), ..self }
    }

    pub(super) const fn with_derivatives(self) -> Builtin {
        Builtin { stages: Availability::Derivatives, ..self }
    }

    pub(super) const fn within_stages_of(self, arguments_allow: fn(&[ArgumentType]) -> Stages) -> Builtin {
        Builtin { stages: Availability::ByArguments(arguments_allow), ..self }
    }

    /// The stages that may call it, given suitable arguments.
    pub fn stages(&self, settings: &Settings) -> Stages {
        let pixel = Stages::of(&[Stage::Pixel]);
        match self.stages {
            Availability::Stages(stages) => stages,
            Availability::ByArguments(_) => Stages::ALL,
            Availability::Derivatives
                if settings.rules.language.enforces_shader_model && settings.model < ShaderModel(6) =>
            {
                pixel
            }
            Availability::Derivatives => pixel.union(Stages::GROUPED),
        }
    }

    /// The operation that it applies to each element, if it is no more than that.
    pub fn operation(&self) -> Option<Op> {
        if let Action::Lanes(op) = self.action { Some(op) } else { None }
    }

    pub(crate) fn changes_object(&self) -> bool {
        matches!(self.receiver, Receiver::HitObjectVariable)
    }

    pub fn special(&self) -> Option<Special> {
        if let Action::Special(special) = self.action { Some(special) } else { None }
    }
}
