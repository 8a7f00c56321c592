//! DXC's argument grammar, as the command and as the library read it.

#![no_main]

use hilsa::Options;
use hilsa::command::Command;

hilsa_fuzz::mutate_as!(ARGUMENTS);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    // Two spaces hold an empty argument between them, and a tab stays within its argument.
    let arguments = || text.lines().flat_map(|line| line.trim_matches(' ').split(' '));
    for refusal in [Command::parse(arguments()).err(), Options::parse(arguments()).err()].into_iter().flatten() {
        assert!(!refusal.to_string().is_empty());
    }
});
