//! Sets up the second thread of a single compile, which lives for only a few milliseconds.

use crate::heap;

/// Gives what the thread that the caller is about to start should do first.
pub fn setup() -> Box<dyn FnOnce() + Send> {
    #[cfg(target_os = "linux")]
    let parents_core = rustix::thread::sched_getcpu();
    Box::new(move || {
        #[cfg(target_os = "linux")]
        leave(parents_core);
        std::mem::forget(heap::HugePages::start());
    })
}

/// In a virtual machine, Linux takes an idle core for a busy one, and would move the thread there too late.
#[cfg(target_os = "linux")]
fn leave(core: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let Some(allowed) = sched_getaffinity(None).ok().filter(|_| core < CpuSet::MAX_CPU) else { return };
    let mut others = allowed;
    others.unset(core);
    // The first fails if there is no other core. The second lets the thread come back if those are busy after all.
    let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
}
