//! How much of its thread's stack a compile may use. Every function whose recursion depth depends on
//! the source checks here first, so that deep nesting is an error and not a stack overflow.

use crate::{Reported, Span};

/// A budget of stack space. Once it has run out every check fails, so all stages unwind at once, and the `hilsa` crate
/// then retries on a larger stack or reports the error.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    /// The lowest address that may be used. The stack grows downwards on every target that Rust has.
    floor: usize,
    allowance: usize,
    ran_out_at: Option<Span>,
}

impl Default for Stack {
    fn default() -> Stack {
        Stack::from_here(usize::MAX)
    }
}

impl Stack {
    /// Allows `allowance` bytes beyond the caller's frame.
    pub fn from_here(allowance: usize) -> Stack {
        Stack { floor: position().saturating_sub(allowance), allowance, ran_out_at: None }
    }

    /// Fails if the allowance is used up.
    #[inline]
    pub fn check(&mut self, span: Span) -> Result<(), Reported> {
        self.reserve(0, span)
    }

    /// Fails unless `bytes` more are free. This makes room for a later recursive walk that has no way to fail.
    #[inline]
    pub fn reserve(&mut self, bytes: usize, span: Span) -> Result<(), Reported> {
        if position().saturating_sub(bytes) > self.floor { Ok(()) } else { Err(self.run_out(span)) }
    }

    #[cold]
    pub(crate) fn run_out(&mut self, span: Span) -> Reported {
        (self.floor, self.allowance) = (usize::MAX, 0);
        self.ran_out_at.get_or_insert(span);
        Reported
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
