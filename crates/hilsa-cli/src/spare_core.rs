//! Sets up the second thread of a single compile, which lives for only a few milliseconds.

use crate::heap;

pub fn setup() -> Box<dyn FnOnce() + Send> {
    #[cfg(target_os = "linux")]
    let parents_core = rustix::thread::sched_getcpu();
    Box::new(move || {
        #[cfg(target_os = "linux")]
        avoid(parents_core);
        heap::use_huge_pages();
    })
}

/// In a virtual machine, Linux takes an idle core for a busy one, and would move the thread there too late.
#[cfg(target_os = "linux")]
fn avoid(core: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    if let Some(mut cores) = sched_getaffinity(None).ok().filter(|_| core < CpuSet::MAX_CPU) {
        cores.unset(core);
        // It fails if there is no other.
        let _ = sched_setaffinity(None, &cores);
    }
}
