//! The attributes of functions, of their results and of their parameters.

use std::fmt::{self, Display, Write, from_fn};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Needed, Printed, quoted};
use crate::bitcode::{Module, text};

/// In the order of their numbers, from one.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable \
    zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent \
    safestack argmemonly";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Function,
    Result,
    Parameter(usize),
}

pub(super) struct Attributes {
    /// The text of each distinct group.
    groups: IndexSet<String, FxBuildHasher>,
    /// The group that a set, which records count from one, has for a place.
    places: FxHashMap<(u64, Place), usize>,
    /// The groups of whole functions, which are written once, at the end, and elsewhere go by number.
    numbered: IndexSet<usize, FxBuildHasher>,
}

impl Attributes {
    pub fn read(module: &Module) -> Printed<Attributes> {
        let (mut groups, mut by_id) = (IndexSet::default(), FxHashMap::default());
        for (_, operands) in &module.attribute_groups {
            let &[id, place, ref fields @ ..] = &operands[..] else { return Err(fmt::Error) };
            let place = match place as u32 {
                0 => Place::Result,
                u32::MAX => Place::Function,
                number => Place::Parameter(number as usize - 1),
            };
            by_id.insert(id, (place, groups.insert_full(group(fields).needed()?).0));
        }
        let (mut places, mut numbered) = (FxHashMap::default(), IndexSet::default());
        for (set, (_, ids)) in (1..).zip(&module.attribute_sets) {
            for id in ids {
                let &(place, group) = by_id.get(id).needed()?;
                places.insert((set, place), group);
                numbered.extend((place == Place::Function).then_some(group));
            }
        }
        Ok(Attributes { groups, places, numbered })
    }

    /// Nothing, or text with a space on the side that needs one.
    pub fn at(&self, set: u64, place: Place) -> impl Display {
        from_fn(move |f| match (self.places.get(&(set, place)), place) {
            (None, _) => Ok(()),
            (Some(group), Place::Function) => write!(f, " #{}", self.numbered.get_index_of(group).needed()?),
            (Some(&group), Place::Result) => write!(f, "{} ", self.groups[group]),
            (Some(&group), Place::Parameter(_)) => write!(f, " {}", self.groups[group]),
        })
    }

    pub fn write_sets(&self, out: &mut dyn Write) -> Printed {
        writeln!(out)?;
        for (number, &group) in self.numbered.iter().enumerate() {
            writeln!(out, "attributes #{number} = {{ {} }}", self.groups[group])?;
        }
        Ok(())
    }
}

fn group(mut fields: &[u64]) -> Option<String> {
    const KEYWORD: u64 = 0;
    const WITH_NUMBER: u64 = 1;
    const KEY: u64 = 3;
    const KEY_AND_VALUE: u64 = 4;
    let keyword =
        |fields: &mut &[u64]| KEYWORDS.split_whitespace().nth(fields.split_off_first()?.checked_sub(1)? as usize);
    let string = |fields: &mut &[u64]| {
        let letters = fields.split_off(..=fields.iter().position(|&letter| letter == 0)?)?;
        Some(text(letters.split_last()?.1))
    };
    let mut words = Vec::new();
    while let Some(&kind) = fields.split_off_first() {
        words.push(match kind {
            KEYWORD => keyword(&mut fields)?.to_owned(),
            WITH_NUMBER => match (keyword(&mut fields)?, fields.split_off_first()?) {
                ("align", bytes) => format!("align {bytes}"),
                (keyword, number) => format!("{keyword}({number})"),
            },
            KEY => quoted(&string(&mut fields)?).to_string(),
            KEY_AND_VALUE => match (string(&mut fields)?, string(&mut fields)?) {
                (key, value) if value.is_empty() => quoted(&key).to_string(),
                (key, value) => format!("{}={}", quoted(&key), quoted(&value)),
            },
            _ => return None,
        });
    }
    Some(words.join(" "))
}
