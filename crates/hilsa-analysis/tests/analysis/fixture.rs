//! A project in one string.
//!
//! A line `//- PATH FLAGS` starts a file, and may be repeated to give it more units. A file with no flags is a header,
//! which every unit may read. Text before any such line is the library `/main.hlsl`. `$` marks the cursor.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use hilsa::{Includes, Options, Source};
use hilsa_analysis::{Analysis, Document, Edit, Place, Project, Unit};

#[derive(Default)]
pub struct Files {
    pub texts: BTreeMap<String, Source>,
    pub units: Vec<Unit>,
}

impl Includes for Files {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        Ok(self.texts.get(path).cloned())
    }
}

impl Project for Files {
    fn files(&mut self) -> Vec<String> {
        self.texts.keys().cloned().collect()
    }

    fn units(&mut self, path: &str) -> Vec<Unit> {
        let is_header = self.units.iter().all(|unit| unit.path != path);
        let mut units: Vec<_> = self.units.iter().filter(|unit| is_header || unit.path == path).cloned().collect();
        let include = format!("{}\"", path.rsplit('/').next().unwrap());
        if is_header && !self.texts.values().any(|source| source.text().contains(&include)) {
            units = vec![unit(path, "-T lib_6_6")];
        }
        units
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let within = self.texts.keys().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        within.map(|rest| rest.split_inclusive('/').next().unwrap().to_owned()).collect()
    }
}

pub fn unit(path: &str, flags: &str) -> Unit {
    Unit::new(path.to_owned(), Arc::new(Options::parse(flags.split_whitespace()).unwrap()))
}

#[derive(Default)]
pub struct Fixture {
    pub analysis: Analysis,
    pub files: Files,
    /// The file with the cursor, or else the first.
    pub path: String,
    pub cursor: usize,
}

impl Fixture {
    pub fn new(project: &str) -> Fixture {
        let mut fixture = Fixture::default();
        let header = if project.trim_start().starts_with("//- ") { "" } else { "//- /main.hlsl -T lib_6_6\n" };
        let project = header.to_owned() + &project.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
        for file in project.split("//- ").skip(1) {
            let (head, text) = file.split_once('\n').unwrap();
            let (path, flags) = head.split_once(' ').unwrap_or((head, ""));
            fixture.files.units.extend((!flags.is_empty()).then(|| unit(path, flags)));
            if text.contains('$') || fixture.path.is_empty() {
                (fixture.path, fixture.cursor) = (path.to_owned(), text.find('$').unwrap_or(0));
            }
            fixture.write(path, &text.replace('$', ""));
        }
        fixture
    }

    pub fn write(&mut self, path: &str, text: &str) {
        self.files.texts.insert(path.to_owned(), text.into());
    }

    pub fn text(&self) -> &str {
        self.files.texts[&self.path].text()
    }

    /// Asks a question at the cursor.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Document, usize) -> T) -> T {
        let unit = self.files.units(&self.path).swap_remove(0);
        question(&mut self.analysis.document(&mut self.files, &unit, &self.path).at(self.cursor), self.cursor)
    }

    /// The place's lines, with brackets around it.
    pub fn show(&self, Place { path, range }: &Place) -> String {
        let text = self.files.texts[path].text();
        let (before, after) = (text[..range.start].rsplit('\n').next(), text[range.end..].split('\n').next());
        format!("{path}: {}«{}»{}", before.unwrap(), &text[range.clone()], after.unwrap())
    }

    pub fn show_here(&self, range: &Range<usize>) -> String {
        let shown = self.show(&Place { path: self.path.clone(), range: range.clone() });
        shown.split_once(": ").unwrap().1.to_owned()
    }

    /// The new text of each file that changes.
    pub fn edited(&self, edits: &[Edit]) -> String {
        let edit = |(path, source): (&String, &Source)| {
            let mut text = source.text().to_owned();
            let own = edits.iter().rev().filter(|edit| edit.place.path == *path);
            own.for_each(|edit| text.replace_range(edit.place.range.clone(), &edit.text));
            (text != source.text()).then(|| format!("{path}:\n{}", text.trim()))
        };
        lines(self.files.texts.iter().filter_map(edit))
    }
}

pub fn lines(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|line| line + "\n").collect()
}
