//! DXC's argument grammar: a flag starts with `-` or `/`, and its value is joined to it or follows it, in the same
//! argument after spaces or in the next.
//!
//! This module is public only for hilsa's own command. It may change in any release.

#![allow(missing_docs)]

mod container;
mod draft;
mod flags;
mod job;
mod permutations;
mod recompile;
mod settings;
mod values;
mod words;

use std::fmt::{self, Write};

pub use self::container::private_data;
use self::draft::Draft;
use self::flags::{Flag, Form, REFUSED, SECTIONS};
pub use self::job::{Batch, Command, DiagnosticsFormat, Job, ObjectJob, Outputs, Recompile, time_trace};
pub use self::permutations::Line;
pub use self::recompile::provenance;
pub use self::settings::{Setting, Settings};
pub use self::words::{is_blank, numbered_lines, response_words, split};
use crate::Options;

/// What is wrong with a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError(String);

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ArgumentError {}

impl Command {
    /// Reads a command line, without the program's name.
    pub fn parse(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Command, ArgumentError> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        read(&arguments, Input::Required, Draft::default())
            .and_then(|draft| draft.into_command(&arguments))
            .map_err(ArgumentError)
    }
}

impl Job {
    /// Reads a command line that may name several sources, as a job for each.
    pub fn parse_each(arguments: &[String]) -> Result<Vec<Job>, ArgumentError> {
        let draft = || read(arguments, Input::Required, Draft::default());
        let job = |input| draft()?.into_command_job(input);
        draft().and_then(|first| first.inputs.into_iter().map(job).collect()).map_err(ArgumentError)
    }

    /// Reads the arguments that a client gives the shared library, where the names of files are only labels. The source
    /// is `name` unless they give it another.
    pub fn parse_for_client(arguments: &[String], name: &str) -> Result<Job, ArgumentError> {
        read(arguments, Input::Required, Draft::default())
            .and_then(|draft| draft.into_client_job(name))
            .map_err(ArgumentError)
    }
}

impl Options {
    /// Reads DXC's arguments, such as `["-T", "ps_6_0", "-D", "FOG=1"]`, without the names of input or output files.
    pub fn parse(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Options, ArgumentError> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        read(&arguments, Input::Absent, Draft::default()).and_then(Draft::into_options).map_err(ArgumentError)
    }
}

#[derive(PartialEq)]
enum Input {
    Required,
    Absent,
}

/// A flag as it was given.
struct Use<'a> {
    flag: &'static Flag,
    written: &'a str,
    /// The value that is in the same argument.
    joined: Option<&'a str>,
    /// Or else those in the next arguments.
    following: Vec<&'a str>,
}

impl Use<'_> {
    fn values(&self) -> &[&str] {
        if self.joined.is_some() { self.joined.as_slice() } else { &self.following }
    }

    /// As in DXC, an empty value is no setting.
    fn is_setting(&self) -> bool {
        self.values() != [""]
    }

    fn apply(&self, draft: &mut Draft) -> Result<(), String> {
        (self.flag.apply)(draft, self.values()).map_err(|reason| format!("'{}': {reason}", self.flag.usage()))
    }
}

/// Tells the flags from the files, which it adds to the draft.
fn uses<'a>(arguments: &'a [impl AsRef<str>], input: Input, draft: &mut Draft) -> Result<Vec<Use<'a>>, String> {
    let mut rest = arguments.iter().map(AsRef::as_ref);
    let skips_unknown = rest.clone().any(|argument| argument == "-Qunused-arguments");
    let mut uses = Vec::new();
    // An unset variable in a build script gives an empty argument, which is skipped unless it is a flag's value.
    while let Some(written) = rest.find(|argument| !argument.is_empty()) {
        if uses.last().is_some_and(|given: &Use| given.flag.name == "P") {
            draft.after_p.get_or_insert(draft.inputs.len());
        }
        match recognize(written)? {
            Argument::Flag(flag, joined) => {
                let count = if joined.is_some() { 0 } else { flag.value_count() };
                let following: Vec<_> = rest.by_ref().take(count).collect();
                if following.len() < count {
                    return Err(format!("'{written}' needs a value: {}", flag.usage()));
                }
                uses.push(Use { flag, written, joined, following });
            }
            Argument::File => draft.inputs.push(written.to_owned()),
            Argument::Unknown if skips_unknown => {}
            Argument::Unknown => return Err(unknown(written)),
        }
    }
    // `/Engine/lit.hlsl` reads as `/E ngine/lit.hlsl`, so it is a flag only if something else is the input.
    let may_be_path = |given: &Use| given.written.starts_with('/') && given.written[1..].contains(['/', '.']);
    if input == Input::Required
        && draft.inputs.is_empty()
        && let Some(index) = uses.iter().rposition(may_be_path)
    {
        draft.inputs.push(uses.remove(index).written.to_owned());
    }
    if draft.inputs.len() > 1
        && let Some(word) = draft.inputs.iter().find(|input| input.starts_with('/') && !input[1..].contains(['/', '.']))
    {
        return Err(unknown(word));
    }
    Ok(uses)
}

/// Adds the arguments to a draft.
fn read(arguments: &[impl AsRef<str>], input: Input, mut draft: Draft) -> Result<Draft, String> {
    let uses = uses(arguments, input, &mut draft)?;
    let needs_batch = |given: &&Use| matches!(given.flag.name, "watch" | "list-unused-defines" | "quiet");
    let is_for_batch = |given: &&Use| needs_batch(given) || matches!(given.flag.name, "batch" | "j");
    let has_batch = uses.iter().any(|given| given.flag.name == "batch");
    if !has_batch && let Some(given) = uses.iter().find(needs_batch) {
        return Err(format!("'{}' needs '--batch' beside it", given.written));
    }
    if has_batch
        && let Some(other) = uses
            .iter()
            .find(|given| !is_for_batch(given))
            .map(|given| given.written)
            .or(draft.inputs.first().map(String::as_str))
    {
        return Err(format!("'{other}' belongs in the lines of the batch, not beside '--batch'"));
    }
    for given in uses.iter().filter(|given| given.is_setting()) {
        given.apply(&mut draft)?;
    }
    if draft.config.debug_info || draft.pdb_only || draft.config.spirv.debug.is_some() {
        // Debug information records the arguments, but for those that have no bearing on the code.
        const UNRECORDED: [&str; 4] = ["ir-detail", "recompile", "extractrootsignature", "ftime-trace"];
        let kept = uses.iter().filter(|given| given.flag.values != "FILE" && !UNRECORDED.contains(&given.flag.name));
        let words = kept.flat_map(|given| [&given.written].into_iter().chain(&given.following));
        draft.config.arguments.extend(words.map(|&word| word.into()));
    }
    Ok(draft)
}

fn all_flags() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|section| section.1)
}

enum Argument<'a> {
    /// With the value that is joined to it.
    Flag(&'static Flag, Option<&'a str>),
    File,
    Unknown,
}

fn recognize(argument: &str) -> Result<Argument<'_>, String> {
    let Some(word) = ["--", "-", "/"].iter().find_map(|prefix| argument.strip_prefix(prefix)) else {
        return Ok(Argument::File);
    };
    let hyphenated = word.replace('_', "-");
    // A build passes thousands of arguments, and the first letter rules out nearly every name.
    let initial = hyphenated.bytes().next();
    let starts_it = |flag: &&Flag| flag.name.bytes().next() == initial && hyphenated.starts_with(flag.name);
    let candidates: Vec<_> = all_flags().filter(starts_it).collect();
    let head = hyphenated.split(' ').next().unwrap_or_default();
    let spaced = Some(word[head.len()..].trim_start_matches(' ')).filter(|value| !value.is_empty());
    let takes_it = |flag: &Flag| flag.form != Form::Joined && (spaced.is_none() || flag.value_count() == 1);
    if let Some(flag) = candidates.iter().find(|flag| flag.name == head && takes_it(flag)) {
        return Ok(Argument::Flag(flag, spaced));
    }
    let may_be_joined = !argument.starts_with('/') || !word.contains('/');
    let is_meant = |name: &&str| match name.strip_suffix('*') {
        Some(start) => may_be_joined && hyphenated.starts_with(start),
        None => head == *name,
    };
    if let Some((reason, _)) = REFUSED.iter().find(|(_, names)| names.iter().any(is_meant)) {
        return Err(format!("DXC's flag '{argument}' is not supported: {reason}"));
    }
    let joinable = candidates.into_iter().filter(|flag| flag.form != Form::Separate);
    Ok(match joinable.max_by_key(|flag| flag.name.len()) {
        Some(flag) => Argument::Flag(flag, Some(&word[flag.name.len()..])),
        None if argument.starts_with('/') || argument == "-" => Argument::File,
        None => Argument::Unknown,
    })
}

fn unknown(argument: &str) -> String {
    let word = argument.trim_start_matches(['-', '/']).replace('_', "-");
    if word.contains(' ') {
        return format!("unknown flag '{argument}'; an argument holds one flag, and at most one value");
    }
    let name = word.split_inclusive('=').next().unwrap_or(&word).to_lowercase();
    let distances = all_flags().map(|flag| (strsim::osa_distance(&name, &flag.name.to_lowercase()), flag));
    match distances.min_by_key(|&(distance, _)| distance) {
        Some((distance, flag)) if 3 * distance <= name.len() => {
            format!("unknown flag '{argument}'; did you mean '{}'?", flag.usage())
        }
        _ => format!("unknown flag '{argument}'; '--help' lists the flags"),
    }
}

const USAGE: &str = "\
Usage: hilsa -T PROFILE [FLAGS] -Fo OUTPUT INPUT
       hilsa --batch FILE [-j COUNT] [--watch]
       hilsa --explain CODE
       hilsa lsp [FLAGS]
       hilsa run [--help] [FLAGS] INPUT
       hilsa test [--help] [FLAGS] INPUT...
       hilsa dap

@FILE stands for the arguments in a file.
";

fn help() -> String {
    let mut text = String::from(USAGE);
    for (title, flags) in SECTIONS {
        let _ = writeln!(text, "\n{title}");
        for flag in *flags {
            let _ = writeln!(text, "  {:44} {}", flag.usage(), flag.help);
        }
    }
    text.push_str("\nRefused\n");
    for (reason, names) in REFUSED {
        let names: Vec<_> = names.iter().map(|name| format!("-{}", name.trim_end_matches('*'))).collect();
        for line in names.chunks(5) {
            let _ = writeln!(text, "  {}", line.join(" "));
        }
        let _ = writeln!(text, "      {reason}");
    }
    text
}
