//! One unit, checked, with what has been worked out from it so far.

mod inputs;
mod layout;
pub mod prefixes;

use std::cell::OnceCell;
use std::rc::Rc;

use hilsa::observed::Observed;
use hilsa::prefix::Job;
use hilsa::reflection::Reflection;
use hilsa::{Error, Includes, Options, Output};
use hilsa_base::{Extent, Span};
use hilsa_sema::observer::Occurrence;
use hilsa_syntax::{Sight, Sighting};

use self::inputs::Recording;
pub use self::inputs::{Inputs, Overlay, is_same_text};
use self::layout::Layouts;
pub use self::layout::Placement;
use self::prefixes::Growth;
use crate::Unit;
use crate::branches::Assuming;

/// Of DXIL and SPIR-V, the one that the unit's flags name or the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Own,
    Other,
}

pub struct Check {
    pub unit: Unit,
    pub target: Target,
    pub options: Options,
    pub inputs: Rc<Inputs>,
    pub observed: Observed,
    compiled: OnceCell<Result<Output, Error>>,
    bindings: OnceCell<Option<Reflection>>,
    layouts: OnceCell<Layouts>,
}

impl Check {
    /// It shares what it can with the unit's `last` check, and with `others`.
    pub fn new(
        files: &mut dyn Includes,
        unit: &Unit,
        target: Target,
        last: Option<&Check>,
        others: &[Rc<Check>],
        growth: Growth,
    ) -> Check {
        let options = Options::clone(&unit.options).observed();
        let options = if target == Target::Own { options } else { options.for_other_target() };
        let mut recording = Recording { files, inputs: Inputs::default() };
        let mut files = Assuming { files: &mut recording, assumptions: &unit.assumptions };
        let source = files.load(&unit.path).ok().flatten().unwrap_or_else(|| "".into());
        let job = Job { path: &unit.path, source: &source, options: &options };
        let others = others.iter().filter_map(|other| other.observed.prefix());
        let prefix = prefixes::choose(last.and_then(|last| last.observed.prefix()), others, job, &mut files, growth);
        let observed = [prefix.as_ref(), None].into_iter().find_map(|prefix| Observed::check(prefix, job, &mut files));
        let (compiled, bindings, layouts) = Default::default();
        Check {
            unit: unit.clone(),
            target,
            observed: observed.expect("only a prefix can fail to hold"),
            options,
            inputs: Rc::new(recording.inputs),
            compiled,
            bindings,
            layouts,
        }
    }

    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence<'_>> {
        self.observed.logs().into_iter().flat_map(|log| &log.occurrences)
    }

    /// Some have addresses that lead to no file.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.observed.logs().into_iter().flat_map(|log| &log.sightings)
    }

    /// Where a name is written. For one that `##` has made, that is the call of the macro.
    pub fn written(&self, span: Span) -> Option<Extent<'_>> {
        let sources = self.observed.sources();
        sources.spelling(span).filter(|extent| extent.text() != "##").or_else(|| sources.extent(span))
    }

    /// Gives the offset in a file of each address whose text is written there.
    pub fn offsets_in(&self, path: &str) -> impl Fn(u32) -> Option<usize> + use<> {
        let addresses = self.observed.sources().addresses_of(path);
        move |address| {
            let &(span, offset) = addresses[..addresses.partition_point(|it| it.0.start <= address)].last()?;
            (address <= span.end).then(|| (offset + address - span.start) as usize)
        }
    }

    /// Whether some inclusion of a file skips an offset.
    pub fn may_skip(&self, path: &str, offset: usize) -> bool {
        let offset_of = self.offsets_in(path);
        let holds = |span: Span| Some((offset_of(span.start)?..offset_of(span.end)?).contains(&offset));
        self.sightings().any(|it| matches!(it.sight, Sight::Skipped) && holds(it.span) == Some(true))
    }

    /// A key that sorts the offsets of files in the order in which they are first read.
    pub fn reading_order(&self, path: &str, offset: usize) -> Option<Vec<u32>> {
        let sources = self.observed.sources();
        let is_whole = |&(span, start): &(Span, u32)| {
            start == 0 && !sources.is_from_macro(span) && sources.forwarded(span.start).is_none()
        };
        let address = sources.addresses_of(path).into_iter().find(is_whole)?.0.start + offset as u32;
        Some(sources.reading_order(Span::new(address, address)))
    }

    pub fn is_for_vulkan(&self) -> bool {
        self.options.config().rules.language.vulkan_dialect
    }

    pub fn compiled(&self) -> &Result<Output, Error> {
        self.compiled.get_or_init(|| self.observed.compile(&self.options))
    }

    /// DXIL's depend on what survives the optimiser, so there are none while the unit has errors.
    pub fn bindings(&self) -> Option<&Reflection> {
        let work = || match self.is_for_vulkan() {
            true => Some(self.observed.declared_bindings(&self.options)),
            false => self.observed.compile(&self.options.clone().with_reflection()).ok()?.reflection,
        };
        self.bindings.get_or_init(work).as_ref()
    }

    pub fn layouts(&self) -> &Layouts {
        self.layouts.get_or_init(|| Layouts::of(&self.observed.declarations(&self.options), self.options.config()))
    }
}
