//! How much of its thread's stack a compile may use. Whatever recurses as the source nests asks here first.

use crate::{Reported, Span};

/// Once it has run out, every request fails, so each stage unwinds at once. The `hilsa` crate reports it.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    start: usize,
    allowance: usize,
    ran_out_at: Option<Span>,
}

impl Default for Stack {
    fn default() -> Stack {
        Stack::from_here(usize::MAX)
    }
}

impl Stack {
    /// So many bytes beyond the caller's frame.
    pub fn from_here(allowance: usize) -> Stack {
        Stack { start: position(), allowance, ran_out_at: None }
    }

    /// Fails if the allowance is used up.
    #[inline]
    pub fn check(&mut self, span: Span) -> Result<(), Reported> {
        self.reserve(0, span)
    }

    /// Fails unless there is room for a later walk, which cannot stop half way, to use so many bytes more.
    #[inline]
    pub fn reserve(&mut self, bytes: usize, span: Span) -> Result<(), Reported> {
        if self.start.abs_diff(position()) + bytes < self.allowance { Ok(()) } else { Err(self.run_out(span)) }
    }

    #[cold]
    pub(crate) fn run_out(&mut self, span: Span) -> Reported {
        self.allowance = 0;
        self.ran_out_at.get_or_insert(span);
        Reported
    }

    /// The same allowance on the caller's thread.
    pub fn renewed(&self) -> Stack {
        Stack::from_here(self.allowance)
    }

    pub fn ran_out_at(&self) -> Option<Span> {
        self.ran_out_at
    }
}

#[inline(always)]
fn position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
