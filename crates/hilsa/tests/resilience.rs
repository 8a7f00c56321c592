//! What a program that embeds the compiler relies on: it outlives any source, on whatever thread it calls from.

use std::rc::Rc;
use std::{fs, io, thread};

use hilsa::{Error, FileSystem, Includes, Options, Source};

/// Gives every file the same text, and notes what it is asked for. The `Rc` keeps it from being `Send`.
struct Headers {
    text: Rc<str>,
    asked: Vec<String>,
}

impl Includes for Headers {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        assert_ne!(path, "fatal.h", "the host's own fault");
        self.asked.push(format!("{path} on {}", thread::current().name().unwrap()));
        Ok(Some(Source::from(&*self.text)))
    }
}

/// Compiles, on a stack of 1 MB, a shader that nests to the limit between including `first.h` and `last`.
fn compile_deep(last: &str) -> (Result<hilsa::Output, Error>, Vec<String>) {
    let nest = format!("{}x{}", "sin(".repeat(250), ")".repeat(250));
    let text = format!("#include \"first.h\"\nfloat main(float x : X) : SV_Target {{ return {nest}; }}\n");
    // The parser reads a little ahead.
    let source = Source::from(&*format!("{text}{}\n#include \"{last}\"\n", ";".repeat(1000)));
    let host = thread::Builder::new().name("host".to_owned()).stack_size(1_000_000).spawn(move || {
        let mut headers = Headers { text: "".into(), asked: Vec::new() };
        (hilsa::compile("a.hlsl", &source, &Options::parse(["-Tps_6_0"]).unwrap(), &mut headers), headers.asked)
    });
    host.unwrap().join().unwrap()
}

#[test]
fn a_deep_source_asks_for_each_file_once_on_the_callers_thread() {
    let (outcome, asked) = compile_deep("last.h");
    assert_eq!(outcome.unwrap().included, ["first.h", "last.h"]);
    assert_eq!(asked, ["first.h on host", "last.h on host"]);
}

#[test]
fn a_panic_comes_back_as_an_error() {
    let (outcome, _) = compile_deep("fatal.h");
    assert!(matches!(outcome, Err(Error::Internal(fault)) if fault.contains("the host's own fault")));
}

#[test]
fn every_prefix_of_every_example_compiles_or_has_an_error_with_a_place() {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let paths = examples.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("hlsl".as_ref()));
    let texts: Vec<_> = paths.map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(!texts.is_empty());
    for text in texts {
        let arguments = text.lines().find_map(|line| line.strip_prefix("//@ args: ")).unwrap_or("-T cs_6_0");
        let options = Options::parse(arguments.split_whitespace()).unwrap();
        for prefix in text.char_indices().map(|(end, _)| &text[..end]) {
            match hilsa::compile("a.hlsl", &prefix.into(), &options, &mut FileSystem) {
                Ok(output) => assert!(output.object.starts_with(b"DXBC")),
                Err(Error::Rejected(diagnostics)) => {
                    let first = &diagnostics[0];
                    assert!(first.location.is_some() || first.message.contains("entry point"), "{first}\n{prefix}");
                    assert!(first.to_string().contains(&first.message));
                }
                Err(fault) => panic!("{fault}\n{prefix}"),
            }
        }
    }
}
