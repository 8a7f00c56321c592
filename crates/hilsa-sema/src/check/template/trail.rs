//! The uses that led to an instance, which an error in it shows.

use hilsa_base::Span;

use super::TemplateId;
use crate::check::{Checked, Checker};
use crate::tree::FunctionId;
use crate::types::TemplateArgument;

/// Of a long trail, so many uses are shown at each end.
const SHOWN: usize = 5;

/// A use of an instance, and why the code around that use was being checked.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    instance: Instance<'a>,
    span: Span,
    outer: Option<&'a Trail<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Instance<'a> {
    Of(TemplateId, &'a [TemplateArgument]),
    Function(FunctionId),
}

impl<'a> Checker<'a, '_> {
    /// Runs `work` on an instance that is needed at `span`.
    pub(super) fn for_instance<T>(
        &mut self,
        instance: Instance<'a>,
        span: Span,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.nested(span, |checker| {
            let outer = checker.trail;
            checker.trail = Some(checker.arena.alloc(Trail { instance, span, outer }));
            let result = work(checker);
            checker.trail = outer;
            result
        })
    }

    /// Adds the trail to the latest diagnostic.
    pub(in crate::check) fn note_trail(&mut self) {
        let uses: Vec<_> = std::iter::successors(self.trail, |used| used.outer).collect();
        for (position, used) in uses.iter().enumerate() {
            if position < SHOWN || position + SHOWN >= uses.len() {
                let message = format!("in '{}', which is needed here", self.instance_name(used.instance));
                self.diagnostics.note(used.span, message);
            }
        }
    }

    pub(super) fn instance_name(&self, instance: Instance<'a>) -> String {
        let (path, name, arguments) = match instance {
            Instance::Of(id, arguments) => {
                (self.scopes[self.templates[id].scope].path, self.templates[id].name.symbol, arguments)
            }
            Instance::Function(id) => {
                let function = &self.program.functions[id];
                (function.path, function.name, function.template_arguments)
            }
        };
        self.program.types.display_instance(path, name, arguments, &self.names).to_string()
    }
}
