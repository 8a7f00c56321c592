//! `--batch`: many jobs in one process, on every core, reported in order.

mod permutations;

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use hilsa::command::{Command, Job};
use hilsa::{Compiler, FileSystem, Source};
use indicatif::ProgressBar;

use self::permutations::Line;
use crate::job::{self, Failure, Report, Status};
use crate::{arguments, heap, terminal};

/// A line that holds jobs: its number in the file, and how many.
struct Entry {
    number: usize,
    line: Line,
    count: u64,
}

pub fn run(file: &str, threads: Option<NonZeroUsize>) -> Result<Status, Failure> {
    let started = Instant::now();
    heap::keep_freed_memory();
    let source = job::read(file)?;
    let compiler = Compiler::from(FileSystem);
    // Lines are read twice, so that memory does not grow with their number.
    let entries =
        || (1..).zip(source.text().lines()).filter_map(|(number, text)| entry(file, number, text).transpose());
    let total = entries().map(|entry| entry.map_or(1, |entry| entry.count)).fold(0, u64::saturating_add);
    let jobs = entries().flat_map(|entry| {
        let (entry, failure) = entry.map_or_else(|failure| (None, Some(failure)), |entry| (Some(entry), None));
        let permutations =
            |entry: Entry| (0..entry.count).map(move |at| Ok((entry.number, entry.line.permutation(at))));
        entry.into_iter().flat_map(permutations).chain(failure.map(Err))
    });
    let (queue, tally) = (Mutex::new((0u64..).zip(jobs)), Mutex::new(Tally::default()));
    let progress = ProgressBar::new(total);
    // Each worker hands in its own reports: a thread that waited for them would take a core from one at every job.
    let work = || {
        let mut worker = Worker { compiler: &compiler, file, latest: None };
        while let Some((index, job)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let report = worker.carry_out(job);
            tally.lock().unwrap_or_else(PoisonError::into_inner).receive(index, report, &progress);
        }
    };
    thread::scope(|scope| {
        let threads = threads.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        (0..threads).try_for_each(|_| thread::Builder::new().spawn_scoped(scope, work).map(drop))
    })
    .map_err(|error| Failure::refuse(format!("cannot start a thread: {error}")))?;
    progress.finish_and_clear();
    let Tally { status, failed, folded, .. } = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    let (compiled, seconds) = (total - failed, started.elapsed().as_secs_f64());
    let folded = if folded == 0 { String::new() } else { format!("; {folded} repeated messages are not shown") };
    terminal::say(&format!("hilsa: {compiled} compiled and {failed} failed in {seconds:.2} s{folded}\n"));
    Ok(status)
}

fn entry(file: &str, number: usize, text: &str) -> Result<Option<Entry>, Failure> {
    let refuse = |reason: &str| Failure::refuse(format!("{file}:{number}: {reason}"));
    let words = arguments::split(text).map_err(refuse)?;
    if words.is_empty() {
        return Ok(None);
    }
    let line = Line::new(words);
    let count = line.count().ok_or_else(|| refuse("too many permutations"))?;
    // A template that does not parse may still stand for jobs that do; those that do not are reported one by one.
    if count > 1
        && let Ok(Command::Compile(job)) = arguments::parse(line.template())
        && let Some((name, missing)) =
            job.outputs.files().filter(|&name| name != "-").find_map(|name| Some((name, line.missing_from(name)?)))
    {
        return Err(refuse(&format!("several permutations would write '{name}'; put {missing} in its name")));
    }
    Ok(Some(Entry { number, line, count }))
}

struct Worker<'a> {
    compiler: &'a Compiler,
    file: &'a str,
    /// The path and text of the last job's source, which the next permutation has too.
    latest: Option<(String, Source)>,
}

impl Worker<'_> {
    fn carry_out(&mut self, job: Result<(usize, Vec<String>), Failure>) -> Report {
        let mut report = Report::default();
        let (number, words) = match job {
            Ok(job) => job,
            Err(failure) => {
                report.add(failure);
                return report;
            }
        };
        let failed = format!("hilsa: {}:{number}: failed: {}\n", self.file, words.join(" "));
        match parse_job(words) {
            Ok(job) => {
                let source = self.read(&job.input);
                report = job::run(&job, source, |source| self.compiler.compile(&job.input, source, &job.options));
            }
            Err(failure) => report.add(failure),
        }
        report.messages.extend((report.status != Status::Success).then_some(failed));
        report
    }

    fn read(&mut self, path: &str) -> Result<Source, Failure> {
        let latest = match self.latest.take() {
            Some(latest) if latest.0 == path => latest,
            _ => (path.to_owned(), job::read(path)?),
        };
        Ok(self.latest.insert(latest).1.clone())
    }
}

fn parse_job(words: Vec<String>) -> Result<Box<Job>, Failure> {
    match arguments::parse(words)? {
        Command::Compile(job) if job.outputs.files().chain([job.input.as_str()]).all(|name| name != "-") => Ok(job),
        _ => Err(Failure::refuse("a job of a batch needs a source file and an output file, such as -Fo gives")),
    }
}

#[derive(Default)]
struct Tally {
    status: Status,
    failed: u64,
    folded: u64,
    shown: HashSet<String>,
    /// The first job whose report has not been shown, and the reports that came before their turn.
    next: u64,
    early: BTreeMap<u64, Report>,
}

impl Tally {
    /// Shows the reports in the order of their jobs, as soon as those before them are in.
    fn receive(&mut self, index: u64, report: Report, progress: &ProgressBar) {
        progress.inc(1);
        self.early.insert(index, report);
        while let Some(report) = self.early.remove(&self.next) {
            self.next += 1;
            let text = self.count(report);
            if !text.is_empty() {
                progress.suspend(|| terminal::say(&text));
            }
        }
    }

    /// Gives the messages that have not been shown before.
    fn count(&mut self, Report { status, mut messages }: Report) -> String {
        self.status = self.status.max(status);
        self.failed += u64::from(status != Status::Success);
        let all = messages.len();
        messages.retain(|message| self.shown.insert(message.clone()));
        self.folded += (all - messages.len()) as u64;
        messages.concat()
    }
}
