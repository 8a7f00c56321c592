//! Breakpoints: what the client has asked for, and the lines of the shader at which they stand.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hilsa_run::debug::Place;
use serde_json::{Value, json};

pub struct Breakpoint {
    pub id: u64,
    file: PathBuf,
    /// The first at or after the asked one on which a statement begins. `None` if there is none.
    line: Option<u32>,
    pub condition: Option<String>,
}

/// A file of the shader.
struct File {
    real_path: PathBuf,
    statement_lines: BTreeSet<u32>,
}

#[derive(Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    made: u64,
    /// By the compiler's paths, once there is a shader.
    files: Option<BTreeMap<String, File>>,
}

fn real_path(path: &str) -> PathBuf {
    Path::new(path).canonicalize().unwrap_or_else(|_| path.into())
}

impl Breakpoint {
    /// `first` is the client's number for the first line.
    pub fn describe(&self, first: u32) -> Value {
        match self.line {
            Some(line) => json!({"id": self.id, "verified": true, "line": line - 1 + first}),
            None => json!({"id": self.id, "verified": false, "message": "The shader has no statement here."}),
        }
    }

    /// Says whether it has moved.
    fn settle(&mut self, files: &BTreeMap<String, File>) -> bool {
        let lines = files.values().filter(|file| file.real_path == self.file).map(|file| &file.statement_lines);
        let line = self.line.and_then(|asked| lines.filter_map(|lines| lines.range(asked..).next().copied()).min());
        std::mem::replace(&mut self.line, line) != line
    }
}

impl Breakpoints {
    /// Replaces those of a file with some lines and their conditions.
    pub fn set(&mut self, path: &str, asked: impl Iterator<Item = (Option<u32>, Option<String>)>) -> &[Breakpoint] {
        let file = real_path(path);
        self.list.retain(|breakpoint| breakpoint.file != file);
        let first = self.list.len();
        for (line, condition) in asked {
            self.made += 1;
            let mut breakpoint = Breakpoint { id: self.made, file: file.clone(), line, condition };
            self.files.iter().for_each(|files| _ = breakpoint.settle(files));
            self.list.push(breakpoint);
        }
        &self.list[first..]
    }

    /// Gives those that the shader has moved.
    pub fn attach(&mut self, lines: BTreeMap<String, BTreeSet<u32>>) -> Vec<&Breakpoint> {
        let file = |(path, statement_lines): (String, _)| {
            (path.clone(), File { real_path: real_path(&path), statement_lines })
        };
        let files = self.files.insert(lines.into_iter().map(file).collect());
        self.list.iter_mut().filter_map(|breakpoint| breakpoint.settle(files).then_some(&*breakpoint)).collect()
    }

    pub fn at(&self, place: Place) -> impl Iterator<Item = &Breakpoint> {
        let file = move || Some(&self.files.as_ref()?.get(place.path)?.real_path);
        self.list.iter().filter(move |it| it.line == Some(place.line) && file() == Some(&it.file))
    }
}
