//! `hilsa test`, which reports as `cargo test` does.

use std::fmt::Write;
use std::time::Instant;

use hilsa::command::Job;
use hilsa_run::{Coverage, Pipeline, Suite, Verdict};

use super::flags::{self, Flags};
use super::{Inputs, claim_sources, failure, plain, print, render, write_all};
use crate::claims::Claims;
use crate::failure::{Failure, Status};
use crate::{job, terminal};

struct Harness<'h> {
    flags: &'h Flags,
    pipeline: &'h Pipeline,
    claims: Claims,
    verdicts: Vec<Verdict>,
    coverage: Option<Coverage>,
    /// How many tests the flags have selected.
    selected: usize,
    status: Status,
}

pub fn test(arguments: &[String]) -> Result<Status, Failure> {
    let flags = flags::TEST.parse(arguments)?;
    if flags.asks_for_help {
        return print(&flags::TEST.help()).map(|()| Status::Success);
    }
    let Inputs { flags, pipeline, jobs, claims } = Inputs::read(flags, arguments)?;
    let (flags, coverage) = (&flags, flags.lcov.as_ref().map(|_| Coverage::default()));
    let mut harness = Harness {
        flags,
        pipeline: &pipeline,
        claims,
        verdicts: Vec::new(),
        coverage,
        selected: 0,
        status: Status::Success,
    };
    for job in &jobs {
        if jobs.len() > 1 && !flags.lists {
            harness.say(&format!("     Running {}\n", job.input))?;
        }
        harness.file(job)?;
    }
    if let Some(name) = flags.exact.as_ref().filter(|_| harness.selected == 0 && harness.status == Status::Success) {
        return Err(Failure::refuse(format!("no test is named '{name}'")));
    }
    let reports = [
        (&flags.junit, hilsa_run::junit(&harness.verdicts)),
        (&flags.lcov, harness.coverage.unwrap_or_default().to_string()),
    ];
    let files = reports.iter().filter_map(|(path, text)| Some(((*path).clone()?, text.as_bytes())));
    write_all(&mut harness.claims, &files.filter(|_| !flags.lists).collect::<Vec<_>>())?;
    Ok(harness.status)
}

impl Harness<'_> {
    /// The report goes to standard output, unless a file is sent there.
    fn say(&self, text: &str) -> Result<(), Failure> {
        if ![&self.flags.junit, &self.flags.lcov].iter().any(|path| path.as_deref() == Some("-")) {
            return print(text);
        }
        terminal::say(text);
        Ok(())
    }

    fn is_selected(&self, name: &str) -> bool {
        self.flags.exact.as_ref().is_none_or(|exact| exact == name)
            && name.contains(self.flags.filter.as_deref().unwrap_or(""))
    }

    /// A file that does not compile counts as a test that fails, and the other files still run.
    fn file(&mut self, job: &Job) -> Result<(), Failure> {
        let (start, format, mut disk) =
            (Instant::now(), job.outputs.format, crate::files::RecordingFileSystem::default());
        let compiled = Suite::compile(&job.input, &job::read(&job.input)?, &job.options, &mut disk);
        claim_sources(&mut self.claims, &disk.headers)?;
        let mut suite = match compiled {
            Ok(suite) => suite,
            Err(error) => {
                let Failure { status, message } = failure(&error, format);
                terminal::say(&message);
                self.status = self.status.max(status);
                self.verdicts.push(Verdict::new(&job.input, "(compile)", Err(error), start.elapsed()));
                return Ok(());
            }
        };
        terminal::say(&render(suite.warnings(), format));
        let (names, others): (Vec<_>, Vec<_>) = suite.names().into_iter().partition(|name| self.is_selected(name));
        self.selected += names.len();
        if self.flags.lists {
            return self.say(&names.iter().map(|name| format!("{name}: test\n")).collect::<String>());
        }
        self.coverage.iter_mut().for_each(|coverage| coverage.add_lines(&suite));
        self.say(&format!("\nrunning {} test{}\n", names.len(), if names.len() == 1 { "" } else { "s" }))?;
        let (mut details, mut failed) = (String::new(), Vec::new());
        for name in &names {
            let start = Instant::now();
            let result = suite.run(name, self.pipeline, &self.flags.settings, self.coverage.as_mut());
            let result = result.and_then(|run| run.check_results().map(|()| run));
            let verdict = Verdict::new(&job.input, name, result, start.elapsed());
            let printed = hilsa_run::lines(&verdict.printed);
            match &verdict.failure {
                None => {
                    self.say(&format!("{}test {name} ... ok\n", if self.flags.shows_output { &printed } else { "" }))?
                }
                Some(error) => {
                    self.say(&format!("test {name} ... FAILED\n"))?;
                    _ = writeln!(
                        details,
                        "---- {name} stdout ----\n{printed}{}",
                        plain(&failure(error, format).message)
                    );
                    failed.push(format!("    {name}\n"));
                }
            }
            self.verdicts.push(verdict);
        }
        if !failed.is_empty() {
            self.status = self.status.max(Status::BadInput);
            self.say(&format!("\nfailures:\n\n{details}\nfailures:\n{}", failed.concat()))?;
        }
        self.say(&format!(
            "\ntest result: {}. {} passed; {} failed; 0 ignored; 0 measured; {} filtered out; finished in {:.2}s\n\n",
            if failed.is_empty() { "ok" } else { "FAILED" },
            names.len() - failed.len(),
            failed.len(),
            others.len(),
            start.elapsed().as_secs_f64()
        ))
    }
}
