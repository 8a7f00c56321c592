//! A batch file: its jobs, and the files that they claim.

use hilsa::Source;
use hilsa::command::{self, Command, Job, Line};

use super::in_order;
use crate::claims::{Claim, Claims};
use crate::failure::Failure;
use crate::{arguments, files, job};

pub struct List<'a> {
    file: &'a str,
    source: Source,
}

/// A line that holds jobs: its number in the file, and how many.
struct Entry {
    number: usize,
    line: Line,
    count: u64,
}

/// The number of a job's line, and its arguments.
pub type Invocation = Result<(usize, Vec<String>), Failure>;

impl List<'_> {
    pub fn read(file: &str) -> Result<List<'_>, Failure> {
        Ok(List { file, source: job::read(file)? })
    }

    pub fn count(&self) -> u64 {
        self.entries().map(|entry| entry.map_or(1, |entry| entry.count)).fold(0, u64::saturating_add)
    }

    pub fn invocations(&self) -> impl Iterator<Item = Invocation> + Send {
        self.entries().flat_map(invocations)
    }

    /// Adds the files of every job to `claims`, and fails if two clash.
    pub fn claim(&self, mut claims: Claims, threads: usize) -> Result<Claims, Failure> {
        claims.add(Claim::source(self.file, None))?;
        let claim = |new: Vec<Claim>| new.into_iter().try_for_each(|claim| claims.add(claim));
        in_order::run(threads, self.invocations(), || claims_of, claim)?;
        Ok(claims)
    }

    /// Lines are read anew for each pass, so that their arguments are never all in memory.
    fn entries(&self) -> impl Iterator<Item = Result<Entry, Failure>> {
        let lines = command::numbered_lines(self.source.text());
        lines.filter_map(|(number, text)| entry(self.file, number, text).transpose())
    }
}

fn entry(file: &str, number: usize, text: &str) -> Result<Option<Entry>, Failure> {
    let refuse = |reason: &str| Failure::refuse(format!("{file}:{number}: {reason}"));
    let words = command::split(text).map_err(refuse)?;
    if words.is_empty() {
        return Ok(None);
    }
    let line = Line::new(words);
    let count = line.count().ok_or_else(|| refuse("too many permutations"))?;
    Ok(Some(Entry { number, line, count }))
}

fn invocations(entry: Result<Entry, Failure>) -> impl Iterator<Item = Invocation> {
    let (entry, failure) = entry.map_or_else(|failure| (None, Some(failure)), |entry| (Some(entry), None));
    let permutations = |entry: Entry| (0..entry.count).map(move |at| Ok((entry.number, entry.line.permutation(at))));
    entry.into_iter().flat_map(permutations).chain(failure.map(Err))
}

/// The files that a job reads and writes. Bad arguments are reported later, when the job's turn comes; until then any
/// of them that names a text file is protected as a source.
fn claims_of(invocation: Invocation) -> Vec<Claim> {
    let Ok((number, words)) = invocation else { return Vec::new() };
    let source = |path| Claim::source(path, Some(number));
    let mut claims: Vec<_> = arguments::response_files(&words).map(source).collect();
    match parse_job(&words) {
        Ok(job) => {
            claims.extend(job.inputs().map(|path| Claim::source(path, Some(number))));
            claims.extend(job.outputs.files().map(|path| Claim::output(path, Some(number))));
        }
        Err(_) => claims.extend(words.iter().filter(|word| files::may_be_header(word)).map(|word| source(word))),
    }
    claims
}

pub fn parse_job(words: &[String]) -> Result<Box<Job>, Failure> {
    match arguments::parse(words)? {
        Command::Compile(job) if job.outputs.files().chain([job.input.as_str()]).all(|name| name != "-") => Ok(job),
        _ => Err(Failure::refuse("a job of a batch needs a source file and an output file, such as -Fo gives")),
    }
}
