//! A compiled shader, and running it.

use std::num::NonZeroUsize;

use hilsa::cpu::{self, Lowered, Places};
use hilsa::{Diagnostic, Includes, Options, Source};
use hilsa_base::{Diagnostics, Span, Stage};
use hilsa_cpu::Outcome;
use hilsa_ir::interface::EntryPoint;

use crate::bind::Bound;
use crate::{Error, Fault, Pipeline, Problem, Run};

const WAVE_SIZES: [u32; 6] = [4, 8, 16, 32, 64, 128];
const USUAL_WAVE_SIZE: u32 = 32;

/// How a shader is run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many lanes a wave has.
    pub wave_size: WaveSize,
    /// Whether undefined behaviour is looked for, as it is by default.
    pub checks: bool,
    /// Whether making a NaN or an infinity is a fault. By default it is not.
    pub traps_nan: bool,
    /// The most turns of a loop, with those of the loops inside it.
    pub step_limit: u64,
    /// How many threads of the host share the groups. The result is the same on any number.
    pub cores: NonZeroUsize,
}

/// How many lanes a wave has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveSize {
    /// 32, or what the shader's `[WaveSize]` prefers.
    Usual,
    /// A power of two from 4 to 128.
    Lanes(u32),
    /// The shader is run with each size that it allows. Unless every buffer comes out the same, that is an
    /// [`Error::Mismatch`].
    All,
}

impl Default for Settings {
    fn default() -> Settings {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Settings {
            wave_size: WaveSize::Usual,
            checks: true,
            traps_nan: false,
            step_limit: hilsa_cpu::Options::default().step_limit,
            cores,
        }
    }
}

/// A compute or a pixel shader that is ready to run.
pub struct Shader {
    pub(crate) lowered: Lowered,
    /// An index of the module's entry points.
    pub(crate) entry: usize,
    pub(crate) origin: Origin,
}

/// What a shader was compiled from. The debugger compiles it again, with an expression added.
pub(crate) struct Origin {
    pub path: String,
    pub source: Source,
    pub options: Options,
}

impl Shader {
    /// Takes what [`hilsa::compile`] takes. The options' target decides the layouts of buffers, and their bindings.
    pub fn compile(
        path: &str,
        source: &Source,
        options: &Options,
        includes: &mut dyn Includes,
    ) -> Result<Shader, Error> {
        match options.config().profile.stage {
            Stage::Compute | Stage::Pixel => Shader::lower(path, source, options.clone(), includes),
            stage => {
                Err(Problem::new(format!("only compute and pixel shaders can be run, not a {stage} shader")).into())
            }
        }
    }

    pub(crate) fn lower(
        path: &str,
        source: &Source,
        options: Options,
        includes: &mut dyn Includes,
    ) -> Result<Shader, Error> {
        let lowered = cpu::lower(path, source, &options, includes).map_err(Error::Compile)?;
        Ok(Shader { lowered, entry: 0, origin: Origin { path: path.to_owned(), source: source.clone(), options } })
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.lowered.warnings
    }

    /// The path of each file that was included.
    pub fn included(&self) -> &[String] {
        &self.lowered.included
    }

    /// Runs it. The pipeline is left as it is.
    pub fn run(&mut self, pipeline: &Pipeline, settings: &Settings) -> Result<Run, Error> {
        self.run_and_count(pipeline, settings, None)
    }

    /// `counts` is given how often each statement ran.
    pub(crate) fn run_and_count(
        &mut self,
        pipeline: &Pipeline,
        settings: &Settings,
        mut counts: Option<&mut Vec<(Span, u64)>>,
    ) -> Result<Run, Error> {
        let sizes = self.wave_sizes(settings.wave_size)?;
        let mut run_with = |size| {
            let (mut bound, mut options) = self.prepare(pipeline, settings, size)?;
            options.counts_statements = counts.is_some();
            let Lowered { module, config, .. } = &mut self.lowered;
            let mut outcome = hilsa_cpu::run(module, config, &mut bound.memory.resources, &options);
            counts.iter_mut().for_each(|counts| counts.append(&mut outcome.statements));
            if let Some(fault) = outcome.fault.as_mut().filter(|_| sizes.len() > 1) {
                fault.notes.push((Span::NONE, format!("with waves of {size} lanes")));
            }
            self.conclude(outcome, &bound, pipeline, &sizes)
        };
        let first = run_with(sizes[0])?;
        for &size in &sizes[1..] {
            if let Some((what, [ours, theirs])) = first.difference(&run_with(size)?) {
                let finding = format!("{what} is {ours} with {} lanes, and {theirs} with {size}", sizes[0]);
                return Err(Error::Mismatch(Problem::new(format!("the result depends on the wave's size: {finding}"))));
            }
        }
        Ok(first)
    }

    fn entry_point(&self) -> &EntryPoint {
        &self.lowered.module.entry_points[self.entry]
    }

    /// Those to run with, of which there is at least one.
    pub(crate) fn wave_sizes(&self, asked: WaveSize) -> Result<Vec<u32>, Problem> {
        let attribute = self.entry_point().wave_size;
        let is_allowed = |size: &u32| attribute.is_none_or(|it| (it.min..=it.max.unwrap_or(it.min)).contains(size));
        let allowed = WAVE_SIZES.into_iter().filter(is_allowed);
        let usual = attribute.and_then(|it| it.preferred).unwrap_or(USUAL_WAVE_SIZE);
        let sizes: Vec<_> = match asked {
            WaveSize::Usual => allowed.min_by_key(|size| size.abs_diff(usual)).into_iter().collect(),
            WaveSize::Lanes(size) if WAVE_SIZES.contains(&size) => allowed.filter(|&it| it == size).collect(),
            WaveSize::Lanes(size) => {
                return Err(Problem::new(format!("a wave has 4, 8, 16, 32, 64 or 128 lanes, not {size}")));
            }
            WaveSize::All => allowed.collect(),
        };
        if sizes.is_empty() {
            Err(Problem::new("the shader's [WaveSize] does not allow waves of that size"))
        } else {
            Ok(sizes)
        }
    }

    pub(crate) fn prepare(
        &self,
        pipeline: &Pipeline,
        settings: &Settings,
        wave_size: u32,
    ) -> Result<(Bound, hilsa_cpu::Options), Problem> {
        let stage = self.entry_point().stage;
        if let Some(other) = pipeline.stage.filter(|&other| other != stage) {
            return Err(Problem::new(format!("the pipeline is for a {other} shader, but this is a {stage} shader")));
        }
        let size = match (stage, pipeline.screen) {
            (Stage::Pixel, Some([width, height])) => [width, height, 1],
            (Stage::Pixel, None) => return Err(Problem::new("a pixel shader needs the size of a screen")),
            (_, Some(_)) => return Err(Problem::new("only a pixel shader is drawn on a screen")),
            (_, None) => pipeline.groups.unwrap_or([1; 3]),
        };
        let Settings { checks, traps_nan, step_limit, .. } = *settings;
        let (entry, cores) = (self.entry, settings.cores.get());
        let options =
            hilsa_cpu::Options { entry, size, wave_size, checks, traps_nan, step_limit, cores, ..Default::default() };
        Ok((Bound::new(&self.lowered, self.entry_point(), pipeline)?, options))
    }

    pub(crate) fn conclude(
        &self,
        outcome: Outcome,
        bound: &Bound,
        pipeline: &Pipeline,
        wave_sizes: &[u32],
    ) -> Result<Run, Error> {
        let printed = outcome.printed;
        match &outcome.fault {
            Some(fault) => {
                Err(Error::Fault(Box::new(Fault { diagnostic: report(&self.lowered.places, fault), printed })))
            }
            None => Ok(Run {
                buffers: bound.read_back(pipeline),
                printed,
                checks: pipeline.checks.clone(),
                wave_sizes: wave_sizes.to_vec(),
            }),
        }
    }
}

pub(crate) fn report(places: &Places, fault: &hilsa_cpu::Fault) -> Diagnostic {
    let mut diagnostics = Diagnostics::default();
    diagnostics.error(fault.span, fault.error.clone());
    fault.notes.iter().for_each(|(span, note)| diagnostics.note(*span, note));
    places.report(&diagnostics).remove(0)
}
