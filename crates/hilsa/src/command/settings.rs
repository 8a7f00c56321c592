//! Part of a command line, for the language server, which puts one together from several files and writes no output.

use super::draft::{Draft, Origin};
use super::flags::Form;
use super::{ArgumentError, Input, Use, uses};

/// The flags that bear on the code or on its diagnostics.
pub struct Settings {
    pub flags: Vec<Setting>,
    /// The files that are named as sources.
    pub sources: Vec<String>,
}

/// One flag with its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    pub values: Vec<String>,
    is_joined: bool,
}

impl Setting {
    /// For a flag whose values may follow it.
    pub fn new(name: &'static str, values: impl IntoIterator<Item: Into<String>>) -> Setting {
        Setting { name, values: values.into_iter().map(Into::into).collect(), is_joined: false }
    }

    pub fn words(&self) -> Vec<String> {
        let words = [format!("-{}", self.name)].into_iter().chain(self.values.iter().cloned());
        if self.is_joined { vec![words.collect()] } else { words.collect() }
    }
}

impl Settings {
    /// Reads arguments that need not be a whole command. `resolve` is given each path that a flag reads from.
    pub fn parse(
        arguments: &[String],
        names_source: bool,
        resolve: impl Fn(&str) -> String,
    ) -> Result<Settings, ArgumentError> {
        const ONLY_FOR_OUTPUT: [&str; 5] = ["P", "emit", "extractrootsignature", "setrootsignature", "setprivate"];
        let (mut draft, mut flags) = (Draft::default(), Vec::new());
        let input = if names_source { Input::Required } else { Input::Absent };
        for given in uses(arguments, input, &mut draft).map_err(ArgumentError)?.into_iter().filter(Use::is_setting) {
            given.apply(&mut draft).map_err(ArgumentError)?;
            let (flag, name) = (given.flag, given.flag.name);
            let reads_path = matches!(name, "I" | "import-binding-table");
            if !reads_path && flag.values == "FILE" || ONLY_FOR_OUTPUT.contains(&name) {
                continue;
            }
            let values = given.values().iter().map(|&value| if reads_path { resolve(value) } else { value.into() });
            flags.push(Setting { is_joined: flag.form == Form::Joined, ..Setting::new(name, values) });
        }
        Ok(Settings { flags, sources: if draft.origin == Origin::Source { draft.inputs } else { Vec::new() } })
    }
}
