//! The flags of `hilsa run` and `hilsa test`. Whatever is not one of them is left for the compiler.

use std::fmt::Write;
use std::str::FromStr;

use hilsa_run::{Settings, WaveSize};

use crate::arguments;
use crate::failure::Failure;

#[derive(Default)]
pub struct Flags {
    pub settings: Settings,
    pub pipeline: Option<String>,
    pub save: Option<String>,
    pub image: Option<String>,
    pub size: Option<[u32; 2]>,
    pub filter: Option<String>,
    pub exact: Option<String>,
    pub lists: bool,
    pub shows_output: bool,
    pub junit: Option<String>,
    pub lcov: Option<String>,
    pub asks_for_help: bool,
    /// The compiler's flags, and the sources.
    pub rest: Vec<String>,
}

/// Its usage, its help, and what it sets, which gives `None` for a wrong value.
pub type Flag = (&'static str, &'static str, fn(&mut Flags, &str) -> Option<()>);

/// A command's own flags.
pub struct Grammar {
    pub usage: &'static str,
    pub flags: &'static [Flag],
}

fn set<T>(field: &mut T, value: T) -> Option<()> {
    *field = value;
    Some(())
}

fn set_text(field: &mut Option<String>, text: &str) -> Option<()> {
    set(field, Some(Some(text).filter(|text| !text.is_empty())?.to_owned()))
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

const SHARED: &[Flag] = &[
    ("--pipeline FILE", "The resources, in YAML.", |flags, path| set_text(&mut flags.pipeline, path)),
    ("--wave-size LANES", "From 4 to 128, or 'all' to compare every size. 32 by default.", |flags, size| {
        set(&mut flags.settings.wave_size, if size == "all" { WaveSize::All } else { WaveSize::Lanes(number(size)?) })
    }),
    ("--trap-nan", "Stop where a NaN or an infinity is made.", |flags, _| set(&mut flags.settings.traps_nan, true)),
    ("--max-steps COUNT", "The most turns of a loop, with those of the loops inside it.", |flags, count| {
        set(&mut flags.settings.step_limit, number(count)?)
    }),
    ("--unchecked", "Do not look for undefined behaviour.", |flags, _| set(&mut flags.settings.checks, false)),
    ("--jobs COUNT", "How many cores to use. All by default.", |flags, count| {
        set(&mut flags.settings.cores, number(count)?)
    }),
    ("--help", "Print this.", |flags, _| set(&mut flags.asks_for_help, true)),
];

pub const RUN: Grammar = Grammar {
    usage: "hilsa run [FLAGS] INPUT\n\nRuns a compute or a pixel shader on the CPU, and prints the buffers that it writes.",
    flags: &[
        ("--save FOLDER", "Write each buffer to FOLDER/NAME.bin instead.", |flags, path| {
            set_text(&mut flags.save, path)
        }),
        ("--image FILE", "Write what a pixel shader draws as a PNG file instead.", |flags, path| {
            set_text(&mut flags.image, path)
        }),
        ("--size WIDTHxHEIGHT", "A pixel shader's screen. With --image, 512x512 by default.", |flags, size| {
            let (width, height) = size.split_once('x')?;
            set(&mut flags.size, Some([number(width)?, number(height)?]))
        }),
    ],
};

pub const TEST: Grammar = Grammar {
    usage: "hilsa test [FLAGS] INPUT...\n\nRuns the functions that are marked [test], on the CPU.",
    flags: &[
        ("--filter TEXT", "Run only the tests whose names contain this.", |flags, text| {
            set(&mut flags.filter, Some(text.into()))
        }),
        ("--exact NAME", "Run only the test of this name.", |flags, name| set_text(&mut flags.exact, name)),
        ("--list", "Print the tests' names, and run none.", |flags, _| set(&mut flags.lists, true)),
        ("--nocapture", "Show what the tests that pass print, too.", |flags, _| set(&mut flags.shows_output, true)),
        ("--junit FILE", "Write a report in JUnit's XML.", |flags, path| set_text(&mut flags.junit, path)),
        ("--lcov FILE", "Write the coverage of lines, in LCOV's format.", |flags, path| {
            set_text(&mut flags.lcov, path)
        }),
    ],
};

impl Grammar {
    pub fn parse(&self, arguments: &[String]) -> Result<Flags, Failure> {
        let (mut flags, mut words) = (Flags::default(), arguments::expand(arguments)?.into_iter());
        while let Some(word) = words.next() {
            let (name, joined) =
                word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value.to_owned())));
            let is_meant = |flag: &&Flag| flag.0.split(' ').next() == Some(name);
            let Some(&(usage, _, apply)) = self.flags.iter().chain(SHARED).find(is_meant) else {
                if RUN.flags.iter().chain(TEST.flags).any(|flag| is_meant(&flag)) {
                    return Err(Failure::refuse(format!("this command has no '{name}'; '--help' lists its flags")));
                }
                flags.rest.push(word);
                continue;
            };
            let value = match joined {
                None if usage == name => String::new(),
                Some(_) if usage == name => return Err(Failure::refuse(format!("'{name}' takes no value"))),
                joined => joined
                    .or_else(|| words.next())
                    .ok_or_else(|| Failure::refuse(format!("'{name}' needs a value: {usage}")))?,
            };
            apply(&mut flags, &value).ok_or_else(|| Failure::refuse(format!("'{usage}': '{value}' is not valid")))?;
        }
        Ok(flags)
    }

    pub fn help(&self) -> String {
        let mut text = format!("Usage: {}\n\n", self.usage);
        self.flags.iter().chain(SHARED).for_each(|(usage, help, _)| _ = writeln!(text, "  {usage:22} {help}"));
        text + "\nAny other flag is the compiler's: 'hilsa --help' lists those. Its outputs are not written.\n"
    }
}
