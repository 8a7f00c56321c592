//! A batch file: its jobs, and the files that they claim.

use hilsa::Source;
use hilsa::command::{self, Command, Job, Line};

use super::in_order;
use crate::claims::{Claim, Claims};
use crate::failure::Failure;
use crate::{arguments, files};

/// It keeps only the text of each line, so that the arguments of the jobs are never all in memory.
pub struct List<'a> {
    file: &'a str,
    entries: Vec<Entry<'a>>,
    count: usize,
}

/// A line that holds jobs. One that cannot be read counts as a job, which fails in its turn.
struct Entry<'a> {
    number: usize,
    text: &'a str,
    first_job: usize,
}

/// The number of a job's line, and its arguments.
pub type Invocation = Result<(usize, Vec<String>), Failure>;

impl<'a> List<'a> {
    pub fn new(file: &'a str, source: &'a Source) -> Result<List<'a>, Failure> {
        let (mut entries, mut count) = (Vec::new(), 0usize);
        for (number, text) in command::numbered_lines(source.text()).filter(|line| !command::is_blank(line.1)) {
            entries.push(Entry { number, text, first_job: count });
            // Only a line with braces can stand for several jobs.
            let line = Some(text).filter(|text| text.contains('{')).and_then(|text| read_line(text).ok());
            let total = count.checked_add(line.map_or(1, |(_, jobs)| jobs));
            count = total.ok_or_else(|| Failure::refuse(format!("{file}:{number}: {TOO_MANY}")))?;
        }
        Ok(List { file, entries, count })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn invocation(&self, job: usize) -> Invocation {
        let Entry { number, text, first_job } =
            self.entries[self.entries.partition_point(|entry| entry.first_job <= job) - 1];
        let (line, _) = read_line(text).map_err(|why| Failure::refuse(format!("{}:{number}: {why}", self.file)))?;
        Ok((number, line.permutation((job - first_job) as u64)))
    }

    /// Adds the files of every job to `claims`, and fails if two clash.
    pub fn claim(&self, mut claims: Claims, threads: usize) -> Result<Claims, Failure> {
        claims.add(Claim::source(self.file, None))?;
        let claim = |new: Vec<Claim>| new.into_iter().try_for_each(|claim| claims.add(claim));
        in_order::run(threads, self.count, || |job| claims_of(self.invocation(job)), claim)?;
        Ok(claims)
    }
}

const TOO_MANY: &str = "too many permutations";

/// With the number of its jobs.
fn read_line(text: &str) -> Result<(Line, usize), &'static str> {
    let line = Line::new(command::split(text)?);
    let count = line.count().and_then(|count| count.try_into().ok()).ok_or(TOO_MANY)?;
    Ok((line, count))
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
