//! The whole compile, with listings and reflection.

#![no_main]

hilsa_fuzz::mutate_as!(SHADER);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((arguments, source)) = hilsa_fuzz::split(input)
        && let Ok(options) = hilsa::Options::parse(arguments)
    {
        // A listing takes longer than the compile, so only some inputs ask for one.
        let options = if source.len().is_multiple_of(4) { options.with_listing().with_reflection() } else { options };
        hilsa_fuzz::compile(source, &options);
    }
});
