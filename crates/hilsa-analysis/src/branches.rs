//! Reading a branch that a unit skips, by assuming the condition that leads into it.
//!
//! Each directive with that condition, in any file, is overwritten by an `#if 0` or an `#if 1` of the same length. So
//! offsets stay as they are, and what one `#ifdef` declares is there for another to use.

use std::io;
use std::ops::Range;

use hilsa::{FileSystem, Includes, Source};

use crate::Unit;
use crate::tokens::Tokens;

#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    /// Its tokens without parentheses, such as `defined FOG`.
    condition: String,
    holds: bool,
}

impl Unit {
    /// The same with the assumptions that take it into the skipped branch at an offset, though maybe not into one that
    /// is nested there. `None` if there are none, or if they contradict its own.
    pub(crate) fn entering(&self, tokens: &Tokens, inactive: &[Range<usize>], offset: usize) -> Option<Unit> {
        let skipped = inactive.iter().find(|branch| branch.contains(&offset))?;
        let conditional = tokens.conditionals_around(skipped.start).pop()?;
        let (own, earlier) = conditional.split_last()?;
        let failed = earlier.iter().filter_map(|it| tokens.test(it)).map(|it| Assumption { holds: !it.holds, ..it });
        let mut unit = self.clone();
        for needed in failed.chain(tokens.test(own)) {
            match unit.assumptions.iter().find(|known| known.condition == needed.condition) {
                Some(known) if *known != needed => return None,
                Some(_) => {}
                None => unit.assumptions.push(needed),
            }
        }
        (unit != *self).then_some(unit)
    }
}

impl Tokens<'_> {
    /// For each conditional that is open at an offset, its directives so far. The outermost comes first.
    pub fn conditionals_around(&self, offset: usize) -> Vec<Vec<Range<usize>>> {
        let mut open: Vec<Vec<_>> = Vec::new();
        for directive in self.directives().take_while(|directive| self.range(directive.start).start < offset) {
            match self.directive_name(&directive) {
                "if" | "ifdef" | "ifndef" => open.push(vec![directive]),
                "elif" | "else" if let Some(innermost) = open.last_mut() => innermost.push(directive),
                "endif" => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// What passes a directive's test. `None` where no shader can pass or fail it by its flags, as for `#if 0`.
    fn test(&self, directive: &Range<usize>) -> Option<Assumption> {
        let mut parts = match self.directive_name(directive) {
            "if" | "elif" => Vec::new(),
            "ifdef" => vec!["defined"],
            "ifndef" => vec!["!", "defined"],
            _ => return None,
        };
        let mut operand = directive.start + 2..directive.end;
        parts.extend(operand.clone().map(|token| self.spelling(token)).filter(|it| !matches!(*it, "(" | ")")));
        let is_negated = matches!(parts[..], ["!", _] | ["!", "defined", _]);
        (operand.any(|token| self.is_word(token)) && !parts.contains(&"__cplusplus"))
            .then(|| Assumption { condition: parts[usize::from(is_negated)..].join(" "), holds: !is_negated })
    }
}

/// The files, with the assumptions written into them.
pub struct Assuming<'f> {
    pub files: &'f mut dyn Includes,
    pub assumptions: &'f [Assumption],
}

impl Assuming<'_> {
    fn rewritten(&self, source: Source) -> Source {
        let may_test =
            |it: &Assumption| it.condition.split(' ').all(|it| it == "defined" || source.text().contains(it));
        if !self.assumptions.iter().any(may_test) {
            return source;
        }
        let (tokens, mut text) = (Tokens::new(source.text(), &[]), source.text().to_owned());
        for directive in tokens.directives() {
            if let Some(test) = tokens.test(&directive)
                && let Some(assumed) = self.assumptions.iter().find(|it| it.condition == test.condition)
            {
                let name = if tokens.directive_name(&directive) == "elif" { "elif" } else { "if" };
                let constant = format!("{name} {}", u8::from(*assumed == test));
                let range = tokens.between(directive.start + 1, directive.end - 1);
                let padding = " ".repeat(range.len() - constant.len());
                text.replace_range(range, &(constant + &padding));
            }
        }
        text.as_str().into()
    }
}

impl Includes for Assuming<'_> {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        Ok(self.files.load(path)?.map(|source| self.rewritten(source)))
    }

    fn find_in_other_case(&mut self, path: &str) -> Option<String> {
        self.files.find_in_other_case(path)
    }

    fn disk(&self) -> Option<FileSystem> {
        self.files.disk()
    }
}
