//! What the fuzz targets share. `docs/testing.md` says how to run them.

mod input;
pub mod mutator;
mod pieces;

use std::io;

use hilsa::{Error, Includes, Options, Source};

pub use crate::input::split;

/// Makes a target's inputs change piece by piece, with material from a [`mutator::Grammar`].
#[macro_export]
macro_rules! mutate_as {
    ($grammar:ident) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutator::$grammar.mutate(data, size, most, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|host: &[u8], donor: &[u8], child: &mut [u8], seed: u32| {
            $crate::mutator::$grammar.cross(host, donor, child, seed)
        });
    };
}

/// Compiles a source, and checks what must hold of any outcome. A panic aborts before the library can catch it.
pub fn compile(source: &[u8], options: &Options) {
    let (source, mut headers) = Headers::within(source);
    let diagnostics = match hilsa::compile("main.hlsl", &source, options, &mut headers) {
        Ok(output) => output.warnings,
        Err(Error::Rejected(diagnostics)) => {
            assert!(diagnostics.iter().any(|found| found.severity == hilsa::Severity::Error), "refused in silence");
            diagnostics
        }
        Err(fault) => panic!("{fault}"),
    };
    // Drawing one takes as long as a compile.
    if let Some(last) = diagnostics.last() {
        assert!(last.to_string().contains(&last.message));
    }
}

/// Every header has the same text: what follows the input's first form feed.
struct Headers(Option<Source>);

impl Headers {
    fn within(input: &[u8]) -> (Source, Headers) {
        let mut parts = input.splitn(2, |&byte| byte == b'\x0c').map(Source::decode);
        (parts.next().expect("a split has a first part"), Headers(parts.next()))
    }
}

impl Includes for Headers {
    fn load(&mut self, _: &str) -> io::Result<Option<Source>> {
        Ok(self.0.clone())
    }
}
