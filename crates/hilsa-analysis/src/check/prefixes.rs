//! Which checked prefix a unit continues from.
//!
//! A unit's prefix covers its headers. Where it parts from another unit's, or from its own before an edit, what they
//! have in common becomes a link of its own. So shaders share their first headers, and typing in a header checks only
//! what follows the cursor.

use hilsa::Includes;
use hilsa::prefix::{Job, Prefix, Until};
use rustc_hash::FxHashSet;

/// Checking fewer bytes of text than this is quicker than passing another link.
const LEAST_GAIN: usize = 4000;
const MOST_LINKS: usize = 8;
/// Of the links that extend one prefix, only the latest few are tried.
const MOST_TRIED: usize = 6;

/// Whether new links may be made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Allowed,
    Forbidden,
}

/// A prefix, and then each that it extends.
pub fn chain(prefix: Option<&Prefix>) -> impl Iterator<Item = &Prefix> {
    std::iter::successors(prefix, |link| link.parent())
}

pub fn id(link: &Prefix) -> usize {
    std::ptr::from_ref(link.log()).addr()
}

/// `own` is the unit's last prefix, and `others` are those of other units, the latest first.
pub fn choose<'p>(
    own: Option<&'p Prefix>,
    others: impl Iterator<Item = &'p Prefix>,
    job: Job,
    files: &mut dyn Includes,
    growth: Growth,
) -> Option<Prefix> {
    let (held, shared) = match own {
        Some(own) if own.agreement(job, files) == own.length() => (Some(own), None),
        _ => descend(own.into_iter().chain(others), job, files),
    };
    if growth == Growth::Forbidden {
        return held.cloned();
    }
    let parent = held.filter(|_| chain(held).count() < MOST_LINKS);
    let base = shared.and_then(|length| Prefix::new(parent, job, files, Until::Length(length))).or(held.cloned());
    Prefix::new(base.as_ref(), job, files, Until::MainFile).or(base)
}

/// The longest prefix that holds, and the length that a longer one has in common with the job, if that is worth a link.
fn descend<'p>(
    known: impl Iterator<Item = &'p Prefix>,
    job: Job,
    files: &mut dyn Includes,
) -> (Option<&'p Prefix>, Option<usize>) {
    let (mut seen, mut held) = (FxHashSet::default(), None);
    let links: Vec<_> = known.flat_map(|it| chain(Some(it))).filter(|link| seen.insert(id(link))).collect();
    'level: loop {
        let (parent, mut shared) = (held, None);
        for &child in links.iter().filter(|link| link.parent().map(id) == parent.map(id)).take(MOST_TRIED) {
            let agreement = child.agreement(job, files);
            if agreement == child.length() {
                held = Some(child);
                continue 'level;
            } else if child.bytes_of_text(parent.map_or(0, Prefix::length)..agreement) >= LEAST_GAIN {
                shared = shared.max(Some(agreement));
            }
        }
        return (held, shared);
    }
}
