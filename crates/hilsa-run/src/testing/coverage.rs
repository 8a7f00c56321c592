//! Which lines the tests have run.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use hilsa_base::{SourceMap, Span};

use super::Suite;

/// How often threads have run each line on which a statement begins. It displays in LCOV's format.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    files: BTreeMap<String, BTreeMap<u32, u64>>,
}

impl Coverage {
    /// Adds the lines of all of a suite's functions as not yet run, so that those which no test calls are counted.
    pub fn add_lines(&mut self, suite: &Suite) {
        let lowered = &suite.0.lowered;
        let counts: Vec<_> = lowered.functions.iter().flat_map(|it| &it.statements).map(|&span| (span, 0)).collect();
        self.add_counts(&lowered.places.sources, &counts);
    }

    /// A line has run as often as the most frequent of its statements.
    pub(super) fn add_counts(&mut self, sources: &SourceMap, counts: &[(Span, u64)]) {
        let (mut statements, mut lines) = (BTreeMap::<Span, u64>::new(), BTreeMap::<(&str, u32), u64>::new());
        counts.iter().for_each(|&(span, count)| *statements.entry(span).or_default() += count);
        for (place, count) in statements.into_iter().filter_map(|(span, count)| Some((sources.locate(span)?, count))) {
            let most = lines.entry((place.path, place.line)).or_default();
            *most = count.max(*most);
        }
        for ((path, line), count) in lines {
            *self.files.entry(path.to_owned()).or_default().entry(line).or_default() += count;
        }
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (path, lines) in &self.files {
            writeln!(f, "SF:{}", path.replace(['\n', '\r'], " "))?;
            lines.iter().try_for_each(|(line, count)| writeln!(f, "DA:{line},{count}"))?;
            writeln!(
                f,
                "LF:{}\nLH:{}\nend_of_record",
                lines.len(),
                lines.values().filter(|&&count| count > 0).count()
            )?;
        }
        Ok(())
    }
}
