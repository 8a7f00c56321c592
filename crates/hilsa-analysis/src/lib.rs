//! Internal to hilsa: what an editor asks about a shader, answered from the compiler's own front end.
//!
//! It knows nothing of the protocol or of the disk. A place is a range of bytes in the text of a named file, and paths
//! are spelled as the preprocessor spells them: with forward slashes, and no `.` or `..`.
//!
//! - `tokens` shows the shape of a file's text, and `branches` takes a unit into the parts of it that it would skip.
//! - `check` runs the front end on a unit, from a prefix that it shares with others.
//! - `model` reads one file of a check: its names, their descriptions, and its outline.
//! - `store` keeps checks and indexes while their files are unchanged, and `search` goes through those of a project.
//! - `features` has a file for each question, which adds its methods to [`Document`].

mod branches;
mod check;
mod features;
mod model;
mod search;
mod store;
mod tokens;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use check::{Check, Overlay};
pub use features::*;
pub use hilsa::observed::STACK_BYTES;
pub use hilsa_base::Stage;
use model::Index;
pub use model::{Access, Item};
pub use store::Analysis;

/// One compile: a main file with its flags. Two are equal if their paths are, and their options are one `Arc`.
#[derive(Clone, Debug)]
pub struct Unit {
    pub path: String,
    pub options: Arc<hilsa::Options>,
    assumptions: Vec<branches::Assumption>,
}

impl Unit {
    pub fn new(path: String, options: Arc<hilsa::Options>) -> Unit {
        Unit { path, options, assumptions: Vec::new() }
    }
}

impl PartialEq for Unit {
    fn eq(&self, other: &Unit) -> bool {
        Arc::ptr_eq(&self.options, &other.options) && self.path == other.path && self.assumptions == other.assumptions
    }
}

/// The files and the settings, which the caller owns.
///
/// Every request loads each path that its unit has tried, and that is how edits are seen. So
/// [`load`](hilsa::Includes::load) should answer from memory, with the same `Source` while a file is unchanged.
pub trait Project: hilsa::Includes {
    /// Every source file of the workspace.
    fn files(&mut self) -> Vec<String>;

    /// All the compiles that may read a file, the best for showing it first.
    fn units(&mut self, path: &str) -> Vec<Unit>;

    /// The names in a folder, those of folders with a final `/`.
    fn list(&mut self, folder: &str) -> Vec<String>;
}

/// A file as one unit reads it.
pub struct Document<'s> {
    analysis: &'s mut Analysis,
    project: &'s mut dyn Project,
    unit: Unit,
    path: String,
}

impl Analysis {
    pub fn document<'s>(&'s mut self, project: &'s mut dyn Project, unit: &Unit, path: &str) -> Document<'s> {
        Document { analysis: self, project, unit: unit.clone(), path: path.to_owned() }
    }
}

impl Document<'_> {
    /// The file for questions about a cursor. If the unit skips the branch that it is in, that is taken instead.
    pub fn at(&mut self, offset: usize) -> Document<'_> {
        let mut here = self.analysis.document(self.project, &self.unit, &self.path);
        loop {
            let check = here.check();
            let view = check.may_skip(&here.path, offset).then(|| model::View::new(&check, &here.path));
            match view.and_then(|view| here.unit.entering(&view.tokens, &view.inactive, offset)) {
                Some(unit) => here.unit = unit,
                None => return here,
            }
        }
    }

    /// False if the unit never includes the file.
    pub fn is_read(&mut self) -> bool {
        self.check().inputs.text(&self.path).is_some()
    }

    fn check(&mut self) -> Rc<Check> {
        self.analysis.check(self.project, &self.unit)
    }

    /// The unit as it would be if this file had another text.
    fn check_text(&mut self, text: &str) -> Check {
        let texts = [(self.path.clone(), text.into())].into_iter().collect();
        self.analysis.check_once(&mut Overlay { files: self.project, texts }, &self.unit)
    }

    /// That of any file in the same unit.
    fn index(&mut self, path: &str) -> Rc<Index> {
        self.analysis.index(self.project, &self.unit, path)
    }

    fn place(&self, range: Range<usize>) -> Place {
        Place { path: self.path.clone(), range }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: String,
    pub range: Range<usize>,
}

impl Place {
    /// `None` in the text that the compiler itself supplies.
    fn new(path: &str, range: Range<usize>) -> Option<Place> {
        (!path.starts_with('<')).then(|| Place { path: path.to_owned(), range })
    }
}

/// New text for a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

/// What a name stands for. Completions are offered in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Local,
    Parameter,
    TemplateParameter,
    Field,
    Method,
    Swizzle,
    Global,
    Constant,
    Enumerator,
    Function,
    Intrinsic,
    Struct,
    Enum,
    Alias,
    BuiltinType,
    Namespace,
    Buffer,
    Macro,
    Semantic,
    Attribute,
    Keyword,
    File,
    Folder,
}

impl Kind {
    /// Whether only the declaration that holds it can name it.
    fn is_local(self) -> bool {
        matches!(self, Kind::Local | Kind::Parameter | Kind::TemplateParameter)
    }

    /// Whether it may follow a `.`.
    fn is_member(self) -> bool {
        matches!(self, Kind::Field | Kind::Method | Kind::Swizzle)
    }

    fn is_function(self) -> bool {
        matches!(self, Kind::Function | Kind::Method | Kind::Intrinsic)
    }
}
