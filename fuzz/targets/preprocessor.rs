//! The lexer and the preprocessor, as `-P` runs them.

#![no_main]

hilsa_fuzz::mutate_as!(DIRECTIVES);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((arguments, source)) = hilsa_fuzz::split(input)
        && let Ok(options) = hilsa::Options::parse(arguments.into_iter().chain(["-P"]))
    {
        hilsa_fuzz::compile(source, &options);
    }
});
