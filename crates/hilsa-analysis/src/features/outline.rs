//! The outline of a file, and a search among those of all files.

use crate::model::flattened;
use crate::{Analysis, Document, Item, Project};

/// The most that a search of the workspace gives.
const MOST_SYMBOLS: usize = 128;

impl Document<'_> {
    pub fn outline(&mut self) -> Vec<Item> {
        self.index(&self.path.clone()).outline.clone()
    }
}

impl Analysis {
    /// The items whose names have the letters of `query` in order, in either case. Closer matches come first.
    ///
    /// A file is checked only if some word in it matches, and not again until its own text changes.
    pub fn workspace_symbols(&mut self, project: &mut dyn Project, query: &str) -> Vec<Item> {
        let (query, mut indexes, mut count) = (query.to_ascii_lowercase(), Vec::new(), 0);
        for path in project.files() {
            let Ok(Some(source)) = project.load(&path) else { continue };
            let index = self.latest_index(&path, source.text()).or_else(|| {
                let mut words = source.text().split(|it: char| !it.is_alphanumeric() && it != '_');
                words.find(|word| word.len() >= query.len() && distance(word, &query).is_some())?;
                let unit = project.units(&path).into_iter().next()?;
                Some(self.index(project, &unit, &path))
            });
            count += index.as_ref().map_or(0, |index| index.outline.len());
            indexes.extend(index);
            // Editors ask this before anything is typed, and any items will do.
            if query.is_empty() && count >= MOST_SYMBOLS {
                break;
            }
        }
        let items = indexes.iter().flat_map(|index| flattened(&index.outline));
        let mut found: Vec<_> = items.filter_map(|item| Some((distance(&item.name, &query)?, item))).collect();
        found.sort_by_key(|&(distance, item)| (distance, item.name.len()));
        found.into_iter().take(MOST_SYMBOLS).map(|(_, item)| item.without_children()).collect()
    }
}

/// How many of a name's letters lie among those that match, and how many before them.
fn distance(name: &str, query: &str) -> Option<(usize, usize)> {
    let (mut letters, mut gaps) = (name.bytes().map(|letter| letter.to_ascii_lowercase()), (0, None));
    for wanted in query.bytes() {
        let skipped = letters.position(|letter| letter == wanted)?;
        gaps = if gaps.1.is_none() { (0, Some(skipped)) } else { (gaps.0 + skipped, gaps.1) };
    }
    Some((gaps.0, gaps.1.unwrap_or(0)))
}
