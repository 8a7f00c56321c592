//! Spares page faults: moves the heap to huge pages once a compile turns out to be large.
//!
//! Faulting in memory 4 KiB at a time is a quarter of a large compile's time on Linux. One page of 2 MiB costs as much
//! as about sixty small ones, which is more than a small shader needs in all.

use std::fs;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};

use allocator_api2::vec::Vec as VecIn;
use hugealloc::HugeAlloc;

const HUGE_PAGE: usize = 2 << 20;
/// Untouched pages cost nothing, but glibc keeps no freed block of over 32 MiB.
const RESERVE: usize = 24 << 20;
/// With less text than this, a huge page saves no time.
const LARGE_TEXT: u64 = 32 << 10;

/// Notes that a file is about to be read for the compile. Afterwards would be too late for the file's own pages.
pub fn make_room(path: &str) {
    static TOTAL: AtomicU64 = AtomicU64::new(0);
    if TOTAL.load(Ordering::Relaxed) >= LARGE_TEXT {
        return;
    }
    // Standard input cannot tell its length.
    let bytes = if path == "-" { LARGE_TEXT } else { fs::metadata(path).map_or(0, |file| file.len()) };
    if TOTAL.fetch_add(bytes, Ordering::Relaxed) + bytes >= LARGE_TEXT {
        std::mem::forget(HugePages::start());
    }
}

/// While it lives, the heap of the thread that made it goes on in huge pages. glibc gives each thread its own heap.
pub struct HugePages {
    _gap: Vec<u8>,
}

impl HugePages {
    pub fn start() -> HugePages {
        // Once it has freed a mapped block, glibc takes smaller ones from its heap and keeps them there: see mallopt(3).
        drop(black_box(Vec::<u8>::with_capacity(RESERVE + 2 * HUGE_PAGE)));
        // This block returns to the top of the heap, with the kernel's advice still on its pages.
        drop(black_box(VecIn::<u8, _>::with_capacity_in(RESERVE, HugeAlloc)));
        // The next allocation should start at the first of them.
        let mut gap = Vec::<u8>::with_capacity(HUGE_PAGE);
        gap.shrink_to(gap.as_ptr().align_offset(HUGE_PAGE));
        HugePages { _gap: black_box(gap) }
    }
}
