//! Overload resolution: which of the user's functions a call means, or why it means none.

use std::cmp::Reverse;

use hilsa_base::{Reported, Symbol, error};
use smallvec::{SmallVec, smallvec};

use super::{CallChecker, is_reference};
use crate::check::conversion::{Cost, Score};
use crate::check::deduce::function_specificity;
use crate::check::overloads::{Candidates, Overload, Overloads};
use crate::check::{Checked, Node};
use crate::observer::Role;
use crate::tree::{Category, FunctionId};
use crate::types::{Modifiers, TypeId};

/// Lower is better. Ties in the score go to the method whose `const` suits the object, then to a function that is no
/// template, and then to the more specialised template.
type Rank = (Score, bool, Reverse<u32>);

type Best = SmallVec<[FunctionId; 2]>;

/// The most candidates that an error lists.
const MOST_NOTES: usize = 20;

impl<'a> CallChecker<'_, 'a> {
    /// `object` is what a method would be called on.
    pub(super) fn resolve(&mut self, overloads: &Overloads<'a>, object: Option<Node<'a>>) -> Checked<FunctionId> {
        let best = self.best_overloads(overloads, object.is_some_and(|it| it.category == Category::ReadOnlyPlace));
        let (span, lookup) = (self.site.name.span, self.unit.lookup(self.body));
        if let [only] = best[..] {
            lookup.observe_overload(span, Role::Use, Overload::Function(only));
            return Ok(only);
        }
        lookup.observe_overloads(span, Role::Candidate, overloads);
        if best.is_empty() {
            return Err(self.no_overload(overloads));
        } else if best.iter().any(|&function| self.is_broken(function)) {
            return Err(Reported);
        }
        let reported = self.unit.error(span, error::ambiguous_call(self.describe_call()));
        best.iter().take(MOST_NOTES).for_each(|&function| self.note_candidate(function, ""));
        Err(reported)
    }

    /// The functions that share the best rank. In a large set it first tries those that take some of the arguments
    /// exactly: if one of them scores less than any mismatch in those arguments would, no other function can win.
    fn best_overloads(&mut self, overloads: &Overloads<'a>, is_read_only: bool) -> Best {
        if let Some(only) = self.unit.overloads.sole_function(overloads)
            && self.site.template_arguments.is_none()
            && self.score(only).is_ok()
        {
            return smallvec![only];
        } else if overloads.is_indexed() {
            for bound in [Cost::Respelling.score(), Cost::Truncation.score()] {
                let (unit, types) = (&*self.unit, self.site.arguments.iter().map(|argument| argument.ty).enumerate());
                let exact: SmallVec<[_; 8]> =
                    types.filter(|&(_, ty)| unit.conversions().least_mismatch(ty) >= bound).collect();
                let (best, rank) =
                    self.best_of(unit.overloads.members_taking(overloads, &exact, &unit.program), is_read_only);
                if exact.is_empty() || rank.is_some_and(|(score, ..)| score < bound) {
                    return best;
                }
            }
        }
        self.best_of(self.unit.overloads.members(overloads), is_read_only).0
    }

    fn best_of(&mut self, candidates: Candidates, is_read_only: bool) -> (Best, Option<Rank>) {
        let (mut best, mut best_rank) = (SmallVec::new(), None::<Rank>);
        for overload in candidates {
            let Some(function) = self.candidate(overload) else { continue };
            let Ok(score) = self.score(function) else { continue };
            let specificity = match overload {
                Overload::Template(id) => function_specificity(&self.unit.templates[id]),
                Overload::Function(_) => u32::MAX,
            };
            let rank =
                (score, self.unit.declarations.signature(function).is_const != is_read_only, Reverse(specificity));
            if best_rank.is_none_or(|best_rank| rank < best_rank) {
                best.clear();
                best_rank = Some(rank);
            }
            if best_rank == Some(rank) {
                best.push(function);
            }
        }
        (best, best_rank)
    }

    /// The function that an overload offers for this call: itself, or the deduced instance of a template.
    fn candidate(&mut self, overload: Overload) -> Option<FunctionId> {
        let site = self.site;
        match overload {
            Overload::Function(function) => site.template_arguments.is_none().then_some(function),
            Overload::Template(template) => {
                let types: SmallVec<[TypeId; 8]> = site.arguments.iter().map(|argument| argument.ty).collect();
                let explicit = site.template_arguments.unwrap_or_default();
                self.unit.instantiator(self.body).deduced_function(template, explicit, &types, site.name.span)
            }
        }
    }

    /// The score of calling `function`, or the position of the first argument that rules it out.
    fn score(&self, function: FunctionId) -> Result<Score, usize> {
        let (arguments, parameters) = (self.site.arguments, self.unit.program.functions[function].parameters());
        let optional = self.unit.declarations.signature(function).defaults.len();
        if arguments.len() > parameters.len() || arguments.len() + optional < parameters.len() {
            return Err(arguments.len());
        }
        parameters.iter().zip(arguments).enumerate().try_fold(0, |total, (position, (parameter, &argument))| {
            if parameter.modifiers.contains(Modifiers::GROUPSHARED) {
                let is_writable =
                    argument.category == Category::Place || parameter.modifiers.contains(Modifiers::CONST);
                let binds = argument.ty == parameter.ty && is_writable && self.is_group_shared(argument);
                return if binds { Ok(total) } else { Err(position) };
            } else if parameter.modifiers.contains(Modifiers::OUT)
                && self.unit.build().as_writable(argument).is_none()
                && !self.is_passed_by_value(argument, function)
                && !(argument.category == Category::ReadOnlyPlace && is_reference(parameter))
            {
                return Err(position);
            }
            Ok(total + self.unit.conversions().argument_score(argument.ty, parameter).ok_or(position)?)
        })
    }

    #[cold]
    fn no_overload(&mut self, overloads: &Overloads<'a>) -> Reported {
        let members = self.unit.overloads.members(overloads).into_iter();
        let candidates: Vec<_> = members.map(|overload| (overload, self.candidate(overload))).collect();
        if candidates.iter().any(|&(_, function)| function.is_some_and(|id| self.is_broken(id))) {
            return Reported;
        }
        let reported = self.unit.error(self.site.name.span, error::no_matching_function(self.describe_call()));
        for candidate in candidates.into_iter().take(MOST_NOTES) {
            match candidate {
                (_, Some(function)) => self.note_candidate(function, &self.why_not_viable(function)),
                (Overload::Function(function), None) => self.note_candidate(function, ", which is not a template"),
                (Overload::Template(id), None) => {
                    let message = "this template's arguments cannot be deduced or substituted";
                    self.unit.report().note(self.unit.templates[id].name.span, message);
                }
            }
        }
        reported
    }

    /// A call is not blamed for how it fits a candidate whose declaration had an error.
    fn is_broken(&self, function: FunctionId) -> bool {
        self.unit.program.functions[function].parameters().iter().any(|parameter| parameter.ty == TypeId::ERROR)
    }

    fn why_not_viable(&self, function: FunctionId) -> String {
        let position = self.score(function).err().unwrap_or_default();
        let (arguments, parameters) = (self.site.arguments, self.unit.program.functions[function].parameters());
        match (arguments.get(position), parameters.get(position)) {
            (Some(argument), Some(parameter)) if self.unit.conversions().score(argument.ty, parameter.ty).is_none() => {
                format!(", but argument {} is {}", position + 1, self.unit.show(argument.ty))
            }
            (Some(_), Some(parameter)) if parameter.modifiers.contains(Modifiers::GROUPSHARED) => {
                format!(", but argument {} is no groupshared variable of just that type", position + 1)
            }
            (Some(_), _) => format!(", which cannot write to argument {}", position + 1),
            (None, _) => format!(", which does not take {} arguments", arguments.len()),
        }
    }

    fn note_candidate(&self, id: FunctionId, remark: &str) {
        let function = &self.unit.program.functions[id];
        let described = self.describe(function.name, function.parameters().iter().map(|it| (it.ty, it.modifiers)));
        self.unit.report().note(function.span, format!("a candidate is {described}{remark}"));
    }

    fn describe_call(&self) -> String {
        self.describe(self.site.name.symbol, self.site.arguments.iter().map(|argument| (argument.ty, Modifiers::IN)))
    }

    fn describe(&self, name: Symbol, parameters: impl Iterator<Item = (TypeId, Modifiers)>) -> String {
        let parameters = parameters.map(|(ty, modifiers)| {
            let direction = match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
                _ if modifiers.contains(Modifiers::GROUPSHARED) => "groupshared ",
                (_, false) => "",
                (false, true) => "out ",
                (true, true) => "inout ",
            };
            format!("{direction}{}", self.unit.types().display(ty, &self.unit.names))
        });
        format!("'{}({})'", &self.unit.names[name], parameters.collect::<Vec<_>>().join(", "))
    }
}
