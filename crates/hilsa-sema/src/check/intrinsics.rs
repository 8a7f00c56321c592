//! A cache of the global intrinsics: the rows of each name that has been called, and what recent calls resolved to.

use cranelift_entity::SecondaryMap;
use hilsa_base::{Names, Symbol};

use super::Node;
use crate::builtins::{self, Namespace, Overloads, ResolvedCall};
use crate::types::{Scalar, TypeId};

/// How many lists of types are remembered for one intrinsic.
const MOST_CALLS: usize = 16;

#[derive(Default)]
pub struct Intrinsics<'a> {
    by_name: SecondaryMap<Symbol, Slot>,
    called: Vec<Intrinsic<'a>>,
}

#[derive(Clone, Copy, Default)]
enum Slot {
    #[default]
    NeverCalled,
    NoIntrinsic,
    Called(u16),
}

pub struct Intrinsic<'a> {
    pub rows: Overloads,
    depends_only_on_types: bool,
    calls: Vec<(ArgumentTypes, ResolvedCall<'a>)>,
}

/// The types of a call's arguments, padded with `void`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ArgumentTypes([TypeId; 4]);

impl<'a> Intrinsics<'a> {
    #[inline]
    pub fn find(&mut self, name: Symbol, names: &Names) -> Option<&mut Intrinsic<'a>> {
        if let Slot::NeverCalled = self.by_name[name] {
            self.add(name, names);
        }
        if let Slot::Called(index) = self.by_name[name] { self.called.get_mut(usize::from(index)) } else { None }
    }

    #[inline(never)]
    fn add(&mut self, name: Symbol, names: &Names) {
        self.by_name.resize(names.count());
        self.by_name[name] =
            builtins::find_function(&names[name], Namespace::Global).map_or(Slot::NoIntrinsic, |rows| {
                self.called.push(Intrinsic {
                    rows,
                    depends_only_on_types: rows.depend_only_on_types(),
                    calls: Vec::new(),
                });
                Slot::Called(self.called.len() as u16 - 1)
            });
    }
}

impl<'a> Intrinsic<'a> {
    /// `None` unless every call with these types resolves alike. The value of a literal chooses its width and sign, so
    /// each must be one that both `int` and `uint` hold.
    pub fn key(&self, arguments: &[Node]) -> Option<ArgumentTypes> {
        let mut types = [TypeId::VOID; _];
        let is_plain = |argument: &Node| match argument.ty.as_numeric() {
            Some(numeric) if numeric.scalar == Scalar::LiteralInt => {
                argument.as_integer().is_some_and(|value| (0..=i32::MAX.into()).contains(&value))
            }
            numeric => numeric.is_some(),
        };
        if !self.depends_only_on_types || arguments.len() > types.len() || !arguments.iter().all(is_plain) {
            return None;
        }
        types.iter_mut().zip(arguments).for_each(|(ty, argument)| *ty = argument.ty);
        Some(ArgumentTypes(types))
    }

    pub fn recall(&self, key: ArgumentTypes) -> Option<ResolvedCall<'a>> {
        self.calls.iter().find(|call| call.0 == key).map(|call| call.1)
    }

    pub fn remember(&mut self, key: ArgumentTypes, call: ResolvedCall<'a>) {
        self.calls.truncate(MOST_CALLS - 1);
        self.calls.push((key, call));
    }
}
