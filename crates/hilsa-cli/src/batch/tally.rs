//! What a batch shows: each message once, and a summary.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};
use std::time::Instant;

use indicatif::ProgressBar;
use rustc_hash::FxBuildHasher;

use crate::failure::Status;
use crate::job::Report;
use crate::terminal;

pub fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

pub struct Tally {
    pub status: Status,
    pub total: usize,
    /// The digest of each object.
    pub objects: HashSet<u64>,
    pub progress: ProgressBar,
    started: Instant,
    failed: usize,
    repeated: usize,
    shown: HashSet<String>,
}

impl Tally {
    pub fn new(total: usize, started: Instant) -> Tally {
        let (status, objects, shown) = Default::default();
        Tally {
            status,
            objects,
            progress: ProgressBar::new(total as u64),
            started,
            total,
            failed: 0,
            repeated: 0,
            shown,
        }
    }

    /// Shows the messages that have not been shown before.
    pub fn show(&mut self, Report { status, mut messages, .. }: Report) {
        self.status = self.status.max(status);
        self.failed += usize::from(status != Status::Success);
        let all = messages.len();
        messages.retain(|message| self.shown.insert(message.clone()));
        self.repeated += all - messages.len();
        if !messages.is_empty() {
            self.progress.suspend(|| terminal::say(&messages.concat()));
        }
    }

    pub fn summary(&self) -> String {
        let Tally { failed, repeated, .. } = *self;
        let (compiled, distinct) = (self.total.saturating_sub(failed), self.objects.len());
        let repeated =
            if repeated == 0 { String::new() } else { format!("; {repeated} repeated messages are not shown") };
        let seconds = self.started.elapsed().as_secs_f64();
        format!("hilsa: {compiled} compiled and {failed} failed in {seconds:.3} s; {distinct} distinct{repeated}\n")
    }
}
