//! The outcomes of tests in JUnit's XML, which CI services read.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::{Error, Run};

/// What came of one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The path of its source.
    pub file: String,
    /// Its name.
    pub name: String,
    /// What it printed.
    pub printed: Vec<String>,
    /// `None` if it passed.
    pub failure: Option<Error>,
    /// How long it took.
    pub time: Duration,
}

impl Verdict {
    /// Takes the result of [`Suite::run`](super::Suite::run).
    pub fn new(file: &str, name: &str, result: Result<Run, Error>, time: Duration) -> Verdict {
        let (printed, failure) = match result {
            Ok(run) => (run.printed, None),
            Err(Error::Fault(fault)) => (fault.printed.clone(), Some(Error::Fault(fault))),
            Err(error) => (Vec::new(), Some(error)),
        };
        Verdict { file: file.to_owned(), name: name.to_owned(), printed, failure, time }
    }
}

/// A report with a suite for each file.
pub fn junit(verdicts: &[Verdict]) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut writer, verdicts).expect("a vector takes any bytes");
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

/// XML cannot hold most control characters, even escaped.
fn legal(text: &str) -> String {
    text.replace(|letter| letter < ' ' && !"\t\n\r".contains(letter) || "\u{fffe}\u{ffff}".contains(letter), "\u{fffd}")
}

fn totals(verdicts: &[Verdict]) -> [(&'static str, String); 3] {
    let failures = verdicts.iter().filter(|verdict| verdict.failure.is_some()).count();
    let time: Duration = verdicts.iter().map(|verdict| verdict.time).sum();
    [("tests", verdicts.len().to_string()), ("failures", failures.to_string()), ("time", seconds(time))]
}

fn seconds(time: Duration) -> String {
    format!("{}.{:03}", time.as_secs(), time.subsec_millis())
}

fn borrowed<'a>(attributes: &'a [(&str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(key, value)| (*key, value.as_str()))
}

fn write(writer: &mut Writer<Vec<u8>>, verdicts: &[Verdict]) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(borrowed(&totals(verdicts))).write_inner_content(|writer| {
        for suite in verdicts.chunk_by(|first, second| first.file == second.file) {
            let element = writer.create_element("testsuite").with_attribute(("name", &*legal(&suite[0].file)));
            let cases = |writer: &mut _| suite.iter().try_for_each(|verdict| write_case(writer, verdict));
            element.with_attributes(borrowed(&totals(suite))).write_inner_content(cases)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, verdict: &Verdict) -> io::Result<()> {
    let attributes =
        [("name", legal(&verdict.name)), ("classname", legal(&verdict.file)), ("time", seconds(verdict.time))];
    writer.create_element("testcase").with_attributes(borrowed(&attributes)).write_inner_content(|writer| {
        if let Some(text) = verdict.failure.as_ref().map(|failure| legal(&failure.to_string())) {
            let failure =
                writer.create_element("failure").with_attribute(("message", text.lines().next().unwrap_or("")));
            failure.write_text_content(BytesText::new(&text))?;
        }
        if !verdict.printed.is_empty() {
            writer
                .create_element("system-out")
                .write_text_content(BytesText::new(&legal(&crate::lines(&verdict.printed))))?;
        }
        Ok(())
    })?;
    Ok(())
}
