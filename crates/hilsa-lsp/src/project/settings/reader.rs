//! What every kind of settings needs: files, DXC's arguments, virtual folders, and a list of what is wrong.

use std::fmt::{self, Display};

use hilsa::Source;
use hilsa::command::{self, Setting, Settings};

use crate::project::files::{self, Readings};
use crate::project::paths;
use crate::project::sources::{Sources, VirtualFolder};

#[derive(Clone, PartialEq)]
pub struct Problem {
    /// A file, and a line counted from one.
    pub place: Option<(String, usize)>,
    pub message: String,
}

impl Problem {
    pub fn at(path: &str, line: usize, message: impl Display) -> Problem {
        Problem { place: Some((path.to_owned(), line)), message: message.to_string() }
    }

    pub fn in_editor(message: String) -> Problem {
        Problem { place: None, message: format!("the editor's arguments: {message}") }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|(path, line)| write!(f, "{}:{line}: ", paths::name(path)))?;
        f.write_str(&self.message)
    }
}

/// As much of a file as could be used.
pub struct Parsed<T> {
    pub content: T,
    pub problems: Vec<Problem>,
}

pub struct Reader<'a> {
    sources: &'a mut Sources,
    readings: &'a mut Readings,
    problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a mut Sources, readings: &'a mut Readings) -> Reader<'a> {
        Reader { sources, readings, problems: Vec::new() }
    }

    /// Keeps only the first few of a file's problems, since each shows in every shader.
    pub fn report(&mut self, problem: Problem) {
        const MOST_PROBLEMS: usize = 5;
        self.problems.extend((self.problems.len() < MOST_PROBLEMS).then_some(problem));
    }

    pub fn finish<T>(&mut self, content: T) -> Parsed<T> {
        Parsed { content, problems: std::mem::take(&mut self.problems) }
    }

    /// A file that need not be there. One that cannot be read is a problem, and counts as empty.
    pub fn optional(&mut self, path: &str) -> Option<Source> {
        let found = self.sources.files.read(path);
        self.readings.add(path, &found);
        found.unwrap_or_else(|error| {
            self.report(Problem::at(path, 1, format!("cannot read it: {error}")));
            Some("".into())
        })
    }

    pub fn required(&mut self, path: &str) -> Result<Source, String> {
        self.optional(path).ok_or_else(|| format!("cannot find '{path}'"))
    }

    /// Replaces each `@FILE` by the arguments in that file.
    pub fn expand(&mut self, arguments: &[String], folder: &str) -> Result<Vec<String>, String> {
        let mut words = Vec::new();
        for argument in arguments {
            match argument.strip_prefix('@') {
                Some(name) => {
                    words.extend(command::response_words(name, self.required(&paths::join(folder, name))?.text())?);
                }
                None => words.push(argument.clone()),
            }
        }
        Ok(words)
    }

    /// Reads arguments that name no source, whose paths start from `folder`. Bad ones give no flags.
    pub fn flags(&mut self, arguments: &[String], folder: &str, blame: impl Fn(String) -> Problem) -> Vec<Setting> {
        let parsed = self.expand(arguments, folder).and_then(|words| parse(&words, false, folder));
        let flags = parsed.and_then(|settings| match settings.sources.first() {
            Some(word) => Err(format!("'{word}' is neither a flag nor the value of one")),
            None => Ok(settings.flags),
        });
        flags.unwrap_or_else(|reason| {
            self.report(blame(reason));
            Vec::new()
        })
    }

    /// Makes `name` stand for the folder `real`. Gives the flag that a name with no leading slash needs to be found.
    pub fn mount(&mut self, name: &str, real: &str, folder: &str) -> Option<Setting> {
        let real = files::real_folder(&paths::join(folder, real));
        self.sources.virtual_folders.push(VirtualFolder { name: paths::join("/", name), real });
        (!paths::is_absolute(name)).then(|| Setting::new("I", ["/"]))
    }
}

pub fn parse(words: &[String], names_source: bool, folder: &str) -> Result<Settings, String> {
    Settings::parse(words, names_source, |path| paths::join(folder, path)).map_err(|error| error.to_string())
}
