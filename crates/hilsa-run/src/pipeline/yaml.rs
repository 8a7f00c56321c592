//! YAML as a tree whose leaves are text, in which each node can report an error at its place.

use std::fmt::Display;

use libyaml_safer::{Document, Mark, NodeData, Parser};

use super::spelling;
use crate::Problem;

/// The scanner's time is quadratic in the depth of brackets.
const DEEPEST: usize = 64;

pub struct File<'p> {
    path: &'p str,
    document: Document,
}

#[derive(Clone, Copy)]
pub struct Node<'f> {
    file: &'f File<'f>,
    node: &'f libyaml_safer::Node,
}

/// A mapping whose keys have been checked.
pub struct Fields<'f> {
    pub node: Node<'f>,
    pairs: Vec<(&'f str, Node<'f>)>,
}

fn problem(path: &str, mark: Mark, message: impl Display) -> Problem {
    Problem { place: Some(format!("{path}:{}:{}", mark.line + 1, mark.column + 1)), message: message.to_string() }
}

/// LLVM's reader also takes tabs and doubled commas. Each becomes a space, so that places stay where they are. A tag
/// is parted from a comma that follows it, at which the scanner would panic.
fn lenient(path: &str, text: &str) -> Result<String, Problem> {
    let (mut plain, mut depth, mut follows_comma) = (String::with_capacity(text.len() + 1), 0, false);
    for (line, letters) in (0..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let (mut is_comment, mut is_tag) = (false, false);
        for letter in letters.chars() {
            plain.extend((is_tag && letter == ',').then_some(' '));
            is_tag = letter == '!' || is_tag && !matches!(letter, ' ' | ',');
            is_comment |= letter == '#' && plain.chars().next_back().is_none_or(char::is_whitespace);
            let is_spare = letter == '\t' || letter == ',' && follows_comma && depth > 0;
            plain.push(if is_spare { ' ' } else { letter });
            if !is_comment && !letter.is_whitespace() {
                follows_comma = letter == ',';
                depth = (depth + usize::from("[{".contains(letter))).saturating_sub("]}".contains(letter).into());
            }
            if depth > DEEPEST {
                let mut mark = Mark::default();
                mark.line = line;
                return Err(problem(path, mark, format_args!("brackets nest deeper than the limit of {DEEPEST}")));
            }
        }
        plain.push('\n');
    }
    Ok(plain)
}

impl<'p> File<'p> {
    pub fn parse(path: &'p str, text: &str) -> Result<File<'p>, Problem> {
        let (text, mut parser) = (lenient(path, text)?, Parser::new());
        parser.set_input(text.as_bytes());
        let document = Document::load(&mut parser).map_err(|error| {
            problem(path, error.problem_mark().unwrap_or_default(), format_args!("invalid YAML: {}", error.problem()))
        })?;
        if document.nodes.is_empty() {
            return Err(problem(path, Mark::default(), "the file describes nothing"));
        }
        Ok(File { path, document })
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, node: &self.document.nodes[0] }
    }
}

impl<'f> Node<'f> {
    pub fn path(self) -> &'f str {
        self.file.path
    }

    pub fn problem(self, message: impl Display) -> Problem {
        problem(self.file.path, self.node.start_mark, message)
    }

    fn child(self, index: i32) -> Node<'f> {
        Node { file: self.file, node: &self.file.document.nodes[index as usize - 1] }
    }

    pub fn text(self) -> Result<&'f str, Problem> {
        match &self.node.data {
            NodeData::Scalar { value, .. } => Ok(value),
            _ => Err(self.problem("expected a single value")),
        }
    }

    /// A key with no value has an empty list.
    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Node<'f>>, Problem> {
        let items = match &self.node.data {
            NodeData::Sequence { items, .. } => &items[..],
            NodeData::Scalar { value, .. } if value.is_empty() => &[],
            _ => return Err(self.problem("expected a list")),
        };
        Ok(items.iter().map(move |&index| self.child(index)))
    }

    /// `keys` are those that it may have, with spaces between them.
    pub fn fields(self, keys: &str) -> Result<Fields<'f>, Problem> {
        let expected = || format!("expected some of the keys {}", keys.replace(' ', ", "));
        let NodeData::Mapping { pairs, .. } = &self.node.data else { return Err(self.problem(expected())) };
        let mut fields = Fields { node: self, pairs: Vec::new() };
        for pair in pairs {
            let (key, value) = (self.child(pair.key), self.child(pair.value));
            match key.text()? {
                name if fields.get(name).is_some() => return Err(key.problem(format_args!("'{name}' is given twice"))),
                name if keys.split(' ').any(|known| known == name) => fields.pairs.push((name, value)),
                name => return Err(key.problem(format_args!("'{name}' is not supported here; {}", expected()))),
            }
        }
        Ok(fields)
    }

    /// The value that a table gives for its text.
    pub fn choice<T: Copy>(self, table: &[(&str, T)]) -> Result<T, Problem> {
        let text = self.text()?;
        table.iter().find(|row| row.0 == text).map(|row| row.1).ok_or_else(|| {
            let names: Vec<_> = table.iter().map(|row| row.0).collect();
            self.problem(format_args!("'{text}' is not supported here; expected one of {}", names.join(", ")))
        })
    }

    pub fn flag(self) -> Result<bool, Problem> {
        self.choice(&[("true", true), ("false", false), ("True", true), ("False", false)])
    }

    pub fn within(self, least: u32, most: u32) -> Result<u32, Problem> {
        let text = self.text()?;
        let number =
            spelling::integer(text).and_then(|it| u32::try_from(it).ok()).filter(|it| (least..=most).contains(it));
        number.ok_or_else(|| self.problem(format_args!("expected a whole number from {least} to {most}, not '{text}'")))
    }

    pub fn uint(self) -> Result<u32, Problem> {
        self.within(0, u32::MAX)
    }

    pub fn float(self) -> Result<f64, Problem> {
        let text = self.text()?;
        spelling::float(text).ok_or_else(|| self.problem(format_args!("expected a number, not '{text}'")))
    }
}

impl<'f> Fields<'f> {
    pub fn get(&self, key: &str) -> Option<Node<'f>> {
        self.pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn required(&self, key: &str) -> Result<Node<'f>, Problem> {
        self.get(key).ok_or_else(|| self.node.problem(format_args!("this needs the key '{key}'")))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Node<'f>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of a list, which may be absent.
    pub fn each<T>(&self, key: &str, read: impl FnMut(Node<'f>) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        self.get(key).map_or(Ok(Vec::new()), |list| list.list()?.map(read).collect())
    }
}
