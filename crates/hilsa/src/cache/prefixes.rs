//! Finding the longest prefix that holds for a job, and deciding which prefixes to make.
//!
//! The prefixes form a radix tree. A node is a prefix, and its children extend it. They are found by the text at the
//! next token, and a job goes down to the longest that holds. Where none does:
//!
//! - If one agrees with the job for a good way, the part that they have in common becomes a child. It
//!   replaces the longer one, unless other jobs are using that.
//! - Otherwise, if another job has missed at the same place, this one's headers become a child, or the rest of its main
//!   file if it has come to that. Most text is met only once, and keeping it would cost a page fault for every 4 KiB.
//!
//! A child that keeps failing is dropped, and new ones are made ever more rarely at that place. So jobs that have
//! nothing in common cost little more than they do alone.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};

use hilsa_syntax::Upcoming;
use rustc_hash::FxBuildHasher;

use super::outputs::Outputs;
use super::snapshot::Snapshot;
use super::store::{Entry, Store};
use crate::prefix::{self, Continued, Job, Prefix, Until};

const SETS: usize = 256;
const MISS_COUNTERS: usize = 1024;
/// Each level takes some of the stack, and a job passes over its prefix once for each.
const MOST_LEVELS: usize = 12;
/// Checking fewer bytes of text than this is quicker than going down another level.
const LEAST_GAIN: usize = 3000;
/// How many jobs in a row a node may fail before its first success, and afterwards.
const FIRST_CREDIT: i32 = 8;
const FULL_CREDIT: i32 = 64;
/// From the second miss at one place up to this one, each makes a child. Then only the 8th, the 16th and so on do.
const EAGER_MISSES: u64 = 4;

struct Node {
    prefix: Prefix,
    /// Keeps the parent's memory counted, and its address, which is part of this node's key, from being used again.
    parent: Option<Arc<Entry<Node>>>,
    credit: AtomicI32,
}

pub(super) struct Prefixes {
    nodes: Store<Node>,
    /// The upper half of each is that of a key, and the lower half counts the jobs that found no child there.
    misses: Box<[AtomicU64]>,
}

/// One job's way down the tree.
pub(super) struct Search<'s, 'i> {
    pub prefixes: &'s Prefixes,
    pub outputs: &'s Outputs,
    pub job: Job<'s>,
    pub files: &'s Snapshot<'i>,
}

impl Prefixes {
    pub fn new(limit: usize) -> Prefixes {
        Prefixes { nodes: Store::new(SETS, limit), misses: (0..MISS_COUNTERS).map(|_| AtomicU64::new(0)).collect() }
    }

    /// A race may lose a count, which only delays a prefix.
    fn count_miss(&self, key: u64) -> u64 {
        let (counter, tag) = (&self.misses[key as usize % MISS_COUNTERS], key >> 32 << 32);
        let count = Some(counter.load(Relaxed) ^ tag).filter(|count| count >> 32 == 0).unwrap_or(0) + 1;
        counter.store(tag ^ count, Relaxed);
        count
    }
}

impl Search<'_, '_> {
    pub fn run(&self) -> Continued {
        self.enter(None).unwrap_or_default()
    }

    /// Compiles the job from a node or from one below it. Fails with the node's agreement if it does not hold.
    fn enter(&self, node: Option<&Arc<Entry<Node>>>) -> Result<Continued, usize> {
        let prefix = node.map(|node| &node.value.prefix);
        let generate = |session: &mut _, module| self.outputs.generate(session, module);
        prefix::continue_job(prefix, self.job, &mut { self.files }, generate, |upcoming| {
            if let Some(node) = node {
                node.mark_used();
                if node.value.credit.load(Relaxed) != FULL_CREDIT {
                    node.value.credit.store(FULL_CREDIT, Relaxed);
                }
            }
            self.descend(node, upcoming?)
        })
    }

    /// `None` if the job is best compiled from `node` itself.
    fn descend(&self, node: Option<&Arc<Entry<Node>>>, upcoming: Upcoming) -> Option<Continued> {
        let Search { prefixes: prefixes @ Prefixes { nodes, .. }, job, .. } = *self;
        if std::iter::successors(node, |node| node.value.parent.as_ref()).count() == MOST_LEVELS {
            return None;
        }
        let parent = node.map(|node| &node.value.prefix);
        let gain = |prefix: &Prefix, length| prefix.bytes_of_text(parent.map_or(0, Prefix::length)..length);
        // A prefix compares all of its settings. These keep the commonest kinds of job out of each other's way.
        let config = &job.options.config;
        let settings = (config.rules, config.profile.model, config.native_16bit_types);
        let key = FxBuildHasher.hash_one((node.map(Arc::as_ptr), upcoming.text, settings));

        let mut closest: Option<(usize, Arc<Entry<Node>>)> = None;
        let mut children: Vec<_> = nodes.get(key).collect();
        children.sort_by_key(|child| Reverse(child.value.prefix.length()));
        for child in children {
            let agreement = match self.enter(Some(&child)) {
                Ok(result) => return Some(result),
                Err(agreement) => agreement,
            };
            if child.value.credit.fetch_sub(1, Relaxed) <= 1 {
                nodes.remove(&child);
            }
            if closest.as_ref().is_none_or(|closest| closest.0 < agreement) {
                closest = Some((agreement, child));
            }
        }

        let until = match closest.filter(|(agreement, child)| gain(&child.value.prefix, *agreement) >= LEAST_GAIN) {
            Some((agreement, child)) => {
                if child.value.credit.load(Relaxed) < FIRST_CREDIT {
                    nodes.remove(&child);
                }
                Until::Length(agreement)
            }
            None => match prefixes.count_miss(key) {
                misses if misses == 1 || misses > EAGER_MISSES && !misses.is_power_of_two() => return None,
                // So little text is worth a prefix only if it includes more, which few small shaders do.
                misses if misses <= EAGER_MISSES && upcoming.is_in_main_file && upcoming.unread < LEAST_GAIN => {
                    return None;
                }
                _ if upcoming.is_in_main_file => Until::End,
                _ => Until::MainFile,
            },
        };
        let prefix = Prefix::new(parent, job, &mut { self.files }, until)?;
        let (is_worth_keeping, bytes) = (gain(&prefix, prefix.length()) >= LEAST_GAIN, prefix.bytes_of_memory());
        let child = Node { prefix, parent: node.cloned(), credit: AtomicI32::new(FIRST_CREDIT) };
        let child = is_worth_keeping.then(|| nodes.insert(key, child, bytes))?;
        let result = self.enter(Some(&child)).ok();
        // The job that made a node is no sign that others will want it.
        child.value.credit.store(FIRST_CREDIT, Relaxed);
        result
    }
}
