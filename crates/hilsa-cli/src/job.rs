//! Carrying out one job: reading its source, compiling, and writing what it asks for.

use std::fmt::Display;
use std::panic::{UnwindSafe, catch_unwind};

use hilsa::command::Job;
use hilsa::{Diagnostic, Error, Output, Source};

use crate::{files, formats};

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    BadInput = 1,
    /// `EX_SOFTWARE`.
    OurFault = 70,
}

/// A failure that is not at a place in a source.
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn refuse(reason: impl Display) -> Failure {
        Failure { status: Status::BadInput, message: format!("hilsa: error: {reason}\n") }
    }

    fn our_fault(fault: impl Display) -> Failure {
        let advice = "This is a fault in hilsa. Please report it, with the arguments and the output of -P.";
        Failure { status: Status::OurFault, message: format!("hilsa: {fault}\n{advice}\n") }
    }
}

#[derive(Default)]
pub struct Report {
    pub status: Status,
    /// For standard error: one for each diagnostic, and each ends its last line.
    pub messages: Vec<String>,
}

impl Report {
    pub fn add(&mut self, failure: Failure) {
        self.status = failure.status;
        self.messages.push(failure.message);
    }
}

/// The library catches its own panics. This does the same for the command's, whose message is already printed.
pub fn guard<T>(work: impl FnOnce() -> Result<T, Failure> + UnwindSafe) -> Result<T, Failure> {
    catch_unwind(work).unwrap_or_else(|_| Err(Failure::our_fault("internal error")))
}

pub fn run(
    job: &Job,
    source: Result<Source, Failure>,
    compile: impl FnOnce(&Source) -> Result<Output, Error>,
) -> Report {
    let mut report = Report::default();
    if let Err(failure) = source.and_then(|source| deliver(job, compile(&source), &mut report)) {
        report.add(failure);
    }
    report
}

fn deliver(job: &Job, outcome: Result<Output, Error>, report: &mut Report) -> Result<(), Failure> {
    match outcome {
        Ok(output) => {
            protect_sources(job, &output.included)?;
            show(job, &output.warnings, report)?;
            if job.outputs.lists_includes {
                report.messages.extend(output.included.iter().map(|path| format!("Note: including file: {path}\n")));
            }
            report.messages.extend(formats::times(&output.times));
            write_products(job, &output)
        }
        Err(Error::Rejected(diagnostics)) => {
            report.status = Status::BadInput;
            protect_sources(job, &[])?;
            show(job, &diagnostics, report)
        }
        Err(fault) => Err(Failure::our_fault(fault)),
    }
}

fn protect_sources(job: &Job, included: &[String]) -> Result<(), Failure> {
    job.outputs.files().try_for_each(|output| match files::find_same(output, included.iter().chain([&job.input])) {
        Some(source) => Err(Failure::refuse(format!("the output '{output}' would replace the source '{source}'"))),
        None => Ok(()),
    })
}

fn show(job: &Job, diagnostics: &[Diagnostic], report: &mut Report) -> Result<(), Failure> {
    let messages = diagnostics.iter().map(|diagnostic| formats::diagnostic(diagnostic, job.outputs.format));
    match &job.outputs.diagnostics {
        Some(path) => write(path, anstream::adapter::strip_str(&messages.collect::<String>()).to_string().as_bytes()),
        None => {
            report.messages.extend(messages);
            Ok(())
        }
    }
}

/// The object comes last: a build system takes a new one to mean that all went well.
fn write_products(job: &Job, output: &Output) -> Result<(), Failure> {
    let outputs = &job.outputs;
    if outputs.root_signature.is_some() && output.root_signature.is_empty() {
        return Err(Failure::refuse("'-Frs' needs a shader with a root signature"));
    }
    let sidecars = [
        (&outputs.reflection_data, &output.reflection_data),
        (&outputs.root_signature, &output.root_signature),
        (&outputs.hash, &output.hash),
        (&outputs.pdb_path(&output.pdb_name), &output.pdb),
    ];
    sidecars.into_iter().try_for_each(|(path, bytes)| path.as_ref().map_or(Ok(()), |path| write(path, bytes)))?;
    if let Some(path) = &outputs.depfile {
        write(path, formats::depfile(job, &output.included).map_err(Failure::refuse)?.as_bytes())?;
    }
    if let Some(path) = &outputs.listing {
        write(path, output.listing.as_bytes())?;
    }
    if let (Some(path), Some(interface)) = (&outputs.reflection, &output.reflection) {
        write(path, crate::reflection::json(interface).as_bytes())?;
    }
    if let Some(path) = &outputs.header {
        write(path, formats::header(&outputs.header_variable, &output.object).as_bytes())?;
    }
    outputs.object.as_ref().map_or(Ok(()), |path| write(path, &output.object))
}

/// `-dumpbin`.
pub fn list(object: &String, listing: &str) -> Result<(), Failure> {
    let refuse = |reason: &dyn Display| Failure::refuse(format!("cannot list '{object}': {reason}"));
    if files::find_same(listing, [object].into_iter()).is_some() {
        return Err(refuse(&"the listing would replace it"));
    }
    let bytes = std::fs::read(object).map_err(|error| refuse(&error))?;
    write(listing, hilsa::disassemble(&bytes).map_err(|error| refuse(&error))?.as_bytes())
}

pub fn read(path: &str) -> Result<Source, Failure> {
    files::read(path).map_err(|error| Failure::refuse(format!("cannot read '{path}': {error}")))
}

pub fn write(path: &str, bytes: &[u8]) -> Result<(), Failure> {
    files::write(path, bytes).map_err(|error| Failure::refuse(format!("cannot write '{path}': {error}")))
}

#[cfg(test)]
mod tests {
    use hilsa::command::Command;

    use super::*;

    /// No input is known to cause one, so the faults are planted.
    #[test]
    fn a_fault_of_ours_has_status_70_and_asks_for_a_report() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("a.hlsl");
        std::fs::write(&source, "#include \"b.h\"").unwrap();
        let Ok(Command::Compile(job)) = Command::parse(["-Tps_6_0", source.to_str().unwrap()]) else { panic!("a job") };
        let compiler = hilsa::Compiler::new(|_| panic!("planted"));
        let mut report = run(&job, read(&job.input), |source| compiler.compile(&job.input, source, &job.options));
        assert!(report.status as u8 == 70 && report.messages[0].contains("internal compiler error: planted"));
        report.status = Status::Success;
        report.add(guard::<()>(|| panic!("planted")).unwrap_err());
        assert!(report.status as u8 == 70 && report.messages.iter().all(|message| message.contains("Please report")));
    }
}
