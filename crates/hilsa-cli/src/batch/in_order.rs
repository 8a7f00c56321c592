//! Working on every core, and receiving the results in order. No thread ever waits for another.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::failure::Failure;

struct Results<R, F> {
    finished: Receiver<(usize, R)>,
    /// The first item whose result has not been received, and the results that came before their turn.
    next: usize,
    early: BTreeMap<usize, R>,
    receive: F,
    outcome: Result<(), Failure>,
}

/// Each thread, the caller's among them, makes a worker and gives it the numbers of items, until all `count` are taken
/// or `receive` fails.
pub fn run<R: Send, W: FnMut(usize) -> R>(
    threads: usize,
    count: usize,
    new_worker: impl Fn() -> W + Sync,
    receive: impl FnMut(R) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let (taken, (sender, finished)) = (AtomicUsize::new(0), channel());
    let results = Mutex::new(Results { finished, next: 0, early: BTreeMap::new(), receive, outcome: Ok(()) });
    // A worker calls `receive` itself, unless another is doing so. A receiving thread would wake for every item.
    let work = || {
        let mut worker = new_worker();
        while let Ok(item) = taken.fetch_update(Relaxed, Relaxed, |item| (item < count).then(|| item + 1)) {
            let _ = sender.send((item, worker(item)));
            if results.try_lock().is_ok_and(|mut results| !results.pass_on()) {
                taken.store(count, Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).map(drop);
        (1..threads.min(count)).try_for_each(spawn).map(|()| work())
    })
    .map_err(|error| Failure::refuse(format!("cannot start a thread: {error}")))?;
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.pass_on();
    results.outcome
}

impl<R, F: FnMut(R) -> Result<(), Failure>> Results<R, F> {
    /// Passes on every result whose turn has come. False once `receive` has failed.
    fn pass_on(&mut self) -> bool {
        self.early.extend(self.finished.try_iter());
        while let (Ok(()), Some(result)) = (&self.outcome, self.early.remove(&self.next)) {
            self.next += 1;
            self.outcome = (self.receive)(result);
        }
        self.outcome.is_ok()
    }
}
