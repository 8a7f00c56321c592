//! One thread's part in a batch: reading the files of its jobs, compiling them, and writing their outputs.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use hilsa::cache::Cache;
use hilsa::command::Job;
use hilsa::{FileSystem, Includes, Source};
use rustc_hash::FxHashMap;

use super::list::{Invocation, parse_job};
use super::tally::digest;
use super::watch::{PathId, Watcher};
use crate::claims::{Claim, Claims};
use crate::failure::{Failure, Status};
use crate::heap::HugePages;
use crate::job::{self, Report};

/// What a path holds, if anything, and its id if it is watched.
type Header = (Option<Source>, Option<PathId>);

/// What the workers share while they go through a list of jobs. Each header is read once in that time.
pub struct Shared<'a> {
    pub file: &'a str,
    pub cache: &'a Cache,
    pub claims: &'a Claims,
    pub watcher: Option<&'a Watcher>,
    pub headers: Mutex<FxHashMap<String, Header>>,
    /// Whether a job has tried to include an output.
    pub includes_output: AtomicBool,
}

#[derive(Default)]
pub struct Outcome {
    pub report: Report,
    pub job: Option<Box<Job>>,
    /// The digest of the object.
    pub object: Option<u64>,
    /// The watched paths that the job has tried to read.
    pub paths: Vec<PathId>,
}

pub struct Worker<'a> {
    shared: &'a Shared<'a>,
    /// The headers that this thread has had, so that it seldom takes the lock.
    headers: FxHashMap<String, Header>,
    /// The path and text of the last job's source, which the next permutation has too.
    latest: Option<(String, Source)>,
    outcome: Outcome,
    _heap: HugePages,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Worker<'a> {
        Worker {
            shared,
            headers: FxHashMap::default(),
            latest: None,
            outcome: Outcome::default(),
            _heap: HugePages::start(),
        }
    }

    /// Writes the job's files, unless one may replace a header: then they are left in the report, to be held.
    pub fn run(&mut self, invocation: Invocation) -> Outcome {
        let (number, words) = match invocation {
            Ok(invocation) => invocation,
            Err(failure) => return Outcome { report: failure.into(), ..Outcome::default() },
        };
        let job = parse_job(&words);
        let mut report = match &job {
            Ok(job) => self.compile(job, number).unwrap_or_else(Report::from),
            Err(failure) => failure.clone().into(),
        };
        if !report.may_replace_header() {
            report.write_files();
        }
        if report.status != Status::Success {
            report.messages.push(format!("hilsa: {}:{number}: failed: {}\n", self.shared.file, words.join(" ")));
            self.outcome.object = None;
        }
        Outcome { report, job: job.ok(), ..std::mem::take(&mut self.outcome) }
    }

    fn compile(&mut self, job: &Job, number: usize) -> Result<Report, Failure> {
        let Shared { cache, claims, watcher, .. } = self.shared;
        self.outcome.paths.extend(job.inputs().filter_map(|path| Some(watcher.as_ref()?.add(path))));
        let report = job::run(job, self.read(&job.input), |source| {
            let output = cache.compile(&job.input, source, &job.options, self)?;
            self.outcome.object = Some(digest(&output.object));
            Ok(output)
        });
        // A PDB that is named after the shader's hash could not be claimed in advance. It is only checked, since
        // jobs with the same code may share it, as in DXC.
        let mut unclaimed = report.files.iter().filter(|file| job.outputs.files().all(|path| path != file.path));
        unclaimed.try_for_each(|file| claims.check(&Claim::output(&file.path, Some(number))))?;
        Ok(report)
    }

    fn read(&mut self, path: &str) -> Result<Source, Failure> {
        let latest = match self.latest.take() {
            Some(latest) if latest.0 == path => latest,
            _ => (path.to_owned(), job::read(path)?),
        };
        Ok(self.latest.insert(latest).1.clone())
    }

    /// Refuses a file that the batch writes.
    fn load_shared(&mut self, path: &str) -> io::Result<Header> {
        let Shared { claims, watcher, headers, includes_output, .. } = self.shared;
        let headers = || headers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = headers().get(path) {
            return Ok(known.clone());
        }
        if let Some(output) = claims.output_at(path) {
            includes_output.store(true, Ordering::Relaxed);
            return Err(io::Error::other(format!("the output {output} would replace it")));
        }
        let id = watcher.map(|watcher| watcher.add(path));
        let source = FileSystem.load(path).inspect_err(|_| self.outcome.paths.extend(id))?;
        // Another thread may have read it meanwhile, and all jobs must see one text.
        Ok(headers().entry(path.to_owned()).or_insert((source, id)).clone())
    }
}

impl Includes for Worker<'_> {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        if !self.headers.contains_key(path) {
            let header = self.load_shared(path)?;
            self.headers.insert(path.to_owned(), header);
        }
        let (source, id) = self.headers[path].clone();
        self.outcome.paths.extend(id);
        Ok(source)
    }

    fn disk(&self) -> Option<FileSystem> {
        Some(FileSystem)
    }
}
