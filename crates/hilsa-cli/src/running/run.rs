//! `hilsa run`.

use std::fmt::Write;
use std::path::Path;

use hilsa::FileSystem;
use hilsa_run::{Buffer, Error, Run, Shader, WaveSize};

use super::{Inputs, claim_sources, failure, flags, print, render, write_all};
use crate::failure::{Failure, Status};
use crate::{job, terminal};

const USUAL_SCREEN: [u32; 2] = [512, 512];

pub fn run(arguments: &[String]) -> Result<Status, Failure> {
    let flags = flags::RUN.parse(arguments)?;
    if flags.asks_for_help {
        return print(&flags::RUN.help()).map(|()| Status::Success);
    }
    let mut inputs = Inputs::read(flags, arguments)?;
    let mut shader = compile(&mut inputs)?;
    terminal::say(&render(shader.warnings(), inputs.jobs[0].outputs.format));
    let result = shader.run(&inputs.pipeline, &inputs.flags.settings);
    let mut output = match &result {
        Ok(run) => hilsa_run::lines(run.printed()),
        Err(Error::Fault(fault)) => hilsa_run::lines(&fault.printed),
        Err(_) => String::new(),
    };
    let ending = conclude(&mut inputs, result, &mut output);
    // Standard output may hold the picture.
    if inputs.flags.image.as_deref() == Some("-") {
        terminal::say(&output)
    } else {
        print(&output)?
    }
    ending.map(|()| Status::Success)
}

pub fn compile(inputs: &mut Inputs) -> Result<Shader, Failure> {
    let job = inputs.only_job()?;
    let shader = Shader::compile(&job.input, &job::read(&job.input)?, &job.options, &mut FileSystem);
    let shader = shader.map_err(|error| failure(&error, job.outputs.format))?;
    claim_sources(&mut inputs.claims, shader.included())?;
    if let Some([width, height]) = inputs.flags.size.or(inputs.flags.image.as_ref().map(|_| USUAL_SCREEN)) {
        inputs.pipeline = std::mem::take(&mut inputs.pipeline).with_screen(width, height);
    }
    Ok(shader)
}

/// Writes the files, or else adds the tables to `output`. Then it checks the pipeline's results.
pub fn conclude(inputs: &mut Inputs, result: Result<Run, Error>, output: &mut String) -> Result<(), Failure> {
    let (flags, format) = (&inputs.flags, inputs.jobs[0].outputs.format);
    let run = result.map_err(|error| failure(&error, format))?;
    let mut files = Vec::new();
    let picture = flags
        .image
        .as_ref()
        .map(|_| run.to_png().ok_or_else(|| Failure::refuse("the shader has no SV_Target to draw")));
    let picture = picture.transpose()?;
    files.extend(flags.image.clone().zip(picture.as_deref()));
    let counters: Vec<Vec<_>> =
        run.buffers().iter().map(|it| it.counters().iter().flat_map(|it| it.to_le_bytes()).collect()).collect();
    if let Some(folder) = &flags.save {
        for (buffer, counters) in run.buffers().iter().zip(&counters) {
            files.push((saved_path(folder, buffer, "bin")?, buffer.bytes()));
            if !counters.is_empty() {
                files.push((saved_path(folder, buffer, "counter.bin")?, counters));
            }
        }
        std::fs::create_dir_all(folder).map_err(|error| Failure::refuse(format!("cannot make '{folder}': {error}")))?;
    } else if flags.image.is_none() {
        _ = write!(output, "{run}");
    }
    write_all(&mut inputs.claims, &files)?;
    if flags.settings.wave_size == WaveSize::All {
        let sizes: Vec<_> = run.wave_sizes().iter().map(u32::to_string).collect();
        _ = writeln!(
            output,
            "The result does not depend on the wave's size: it is the same with {} lanes.",
            sizes.join(", ")
        );
    }
    run.check_results().map_err(|error| failure(&error, format))
}

/// A name that could lead out of the folder on any system is refused on all.
fn saved_path(folder: &str, buffer: &Buffer, extension: &str) -> Result<String, Failure> {
    let name = buffer.name();
    if name.contains(|letter: char| "/\\:".contains(letter) || letter.is_control()) {
        return Err(Failure::refuse(format!("'--save' cannot name a file after the buffer '{}'", name.escape_debug())));
    }
    Ok(Path::new(folder).join(format!("{name}.{extension}")).to_string_lossy().into_owned())
}
