//! `--batch`: many jobs in one process, on every core, reported in order.
//!
//! No output may replace a file that any job needs. Sources and outputs are checked before the first compile. A header
//! is known only once it is included, so an output that could replace one is held until the last compile is done.

mod defines;
mod held;
mod in_order;
mod list;
mod tally;
mod watch;
mod worker;

use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

use hilsa::cache::Cache;
use hilsa::command::Batch;

use self::defines::Defines;
use self::held::Held;
use self::list::{Invocation, List};
use self::tally::Tally;
use self::watch::{PathId, Watcher};
use self::worker::{Outcome, Shared, Worker};
use crate::claims::Claims;
use crate::failure::{Failure, Status};
use crate::job::{self, File, Report};
use crate::{arguments, terminal};

struct Runner<'a> {
    batch: &'a Batch,
    threads: usize,
    cache: &'a Cache,
    watcher: Option<&'a Watcher>,
}

pub fn run(batch: &Batch, claims: Claims) -> Result<Status, Failure> {
    let started = Instant::now();
    let threads = batch.threads.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    // The process ends with the batch, which frees the cache more quickly than dropping it would.
    let cache = ManuallyDrop::new(Cache::default());
    let watcher = batch.watches.then(Watcher::new).transpose()?;
    let runner = Runner { batch, threads, cache: &cache, watcher: watcher.as_ref() };
    let source = job::read(&batch.file)?;
    let Some(watcher) = &watcher else {
        let list = List::new(&batch.file, &source)?;
        let claims = list.claim(claims, threads)?;
        return runner.compile(|job| list.invocation(job), Tally::new(list.count(), started), &claims, drop);
    };
    if batch.file == "-" {
        return Err(Failure::refuse("'--watch' needs a batch file, not standard input"));
    }
    loop {
        runner.watch(watcher, claims.clone())?;
    }
}

impl Runner<'_> {
    /// Compiles every job, and then those that each change affects, until the list of jobs itself changes.
    fn watch(&self, watcher: &Watcher, claims: Claims) -> Result<(), Failure> {
        let mut lists = HashSet::from([watcher.add(&self.batch.file)]);
        let prepared = job::read(&self.batch.file).and_then(|source| {
            let list = List::new(&self.batch.file, &source)?;
            let jobs: Vec<Invocation> = (0..list.count()).map(|job| list.invocation(job)).collect();
            let response_files = jobs.iter().flatten().flat_map(|(_, words)| arguments::response_files(words));
            lists.extend(response_files.map(|path| watcher.add(path)));
            Ok((jobs, list.claim(claims, self.threads)?))
        });
        let (jobs, mut claims) = prepared.inspect_err(|failure| terminal::say(&failure.message)).unwrap_or_default();
        let (mut paths, mut due) = (vec![Vec::new(); jobs.len()], Vec::from_iter(0..jobs.len()));
        loop {
            if !due.is_empty() {
                let (tally, mut finished) = (Tally::new(due.len(), Instant::now()), due.iter());
                let remember = |read| paths[*finished.next().expect("each outcome is a job's")] = read;
                if let Err(failure) = self.compile(|at| jobs[due[at]].clone(), tally, &claims, remember) {
                    terminal::say(&failure.message);
                }
                claims.forget_replaceable();
            }
            let changed = watcher.wait()?;
            if !changed.is_disjoint(&lists) {
                return Ok(());
            }
            due = (0..jobs.len()).filter(|&job| paths[job].iter().any(|path| changed.contains(path))).collect();
        }
    }

    /// Compiles as many jobs as `tally` expects. `remember` is given the watched paths of each job in turn.
    fn compile(
        &self,
        invocation: impl Fn(usize) -> Invocation + Sync,
        mut tally: Tally,
        claims: &Claims,
        mut remember: impl FnMut(Vec<PathId>) + Send,
    ) -> Result<Status, Failure> {
        let Runner { batch, threads, cache, watcher } = *self;
        let (headers, includes_output) = Default::default();
        let shared = Shared { file: &batch.file, cache, claims, watcher, headers, includes_output };
        let new_worker = || {
            let (mut worker, invocation) = (Worker::new(&shared), &invocation);
            move |job| worker.run(invocation(job))
        };
        let (mut held, mut defines) = (Held::default(), Defines::default());
        in_order::run(threads, tally.total, new_worker, |Outcome { mut report, job, object, paths }| {
            remember(paths);
            job.filter(|_| batch.lists_unused_defines).into_iter().for_each(|job| defines.add(&job, object));
            let files = std::mem::take(&mut report.files);
            tally.progress.inc(1);
            tally.objects.extend(object);
            tally.show(report);
            if files.is_empty() { Ok(()) } else { held.add(files) }
        })?;
        tally.progress.finish_and_clear();

        if shared.includes_output.into_inner() {
            return Err(Failure::refuse(
                "an output is also a header, so the jobs that replace text have written nothing",
            ));
        }
        let show = |report| {
            tally.show(report);
            Ok(())
        };
        in_order::run(threads, held.job_count(), || |job| write_held(held.release(job)), show)?;
        terminal::say(&defines.report());
        if !batch.is_quiet {
            terminal::say(&tally.summary());
        }
        Ok(tally.status)
    }
}

fn write_held(files: Result<Vec<File>, Failure>) -> Report {
    let mut report = files.map_or_else(Report::from, |files| Report { files, ..Report::default() });
    report.write_files();
    report
}
