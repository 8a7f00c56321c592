//! If-conversion: replaces a small `if` by selects, and so computes both of its arms.
//!
//! ```text
//! if c
//!   exit (add x, 1)              y = add x, 1
//! else                    =>     select c, y, x
//!   exit x
//! end
//! ```

use cranelift_entity::SecondaryMap;
use hilsa_base::config::FlowHint;
use hilsa_ir::{Body, Builder, Context, Copier, InstId, Op, RegionId, RegionKind, Values};

use super::hoist::Hoists;
use super::speculation::speculation_cost;

/// How many scalar operations the two arms may hold between them.
const CHEAP: u32 = 16;
/// The same, under `[flatten]`. A larger `if` keeps the attribute for the driver.
const CHEAP_WHEN_ASKED: u32 = 64;

pub(super) struct Selects {
    flattens: SecondaryMap<RegionId, bool>,
    /// What the finished arms of each open `if` carried.
    carried: Vec<Values>,
    /// How many debug records came before each open `if`. Those in its arms would come to hold on both paths.
    records: Vec<usize>,
}

impl Selects {
    pub fn new(context: &Context, body: &Body, hoists: &Hoists) -> Selects {
        Selects { flattens: choose(context, body, hoists), carried: Vec::new(), records: Vec::new() }
    }

    /// Whether an instruction is a bracket, an exit or a result of a small `if`.
    pub fn is_part_of_small_if(&self, body: &Body, id: InstId) -> bool {
        match body[id].op {
            Op::Open(region) | Op::Else(region) | Op::Exit(region) | Op::End(region) => self.flattens[region],
            Op::Result(_) => body.owner(id).is_some_and(|(region, _)| self.flattens[region]),
            _ => false,
        }
    }

    /// Handles such an instruction: the exits' values are saved, and selected from at the `End`.
    pub fn convert(&mut self, copier: &mut Copier, builder: &mut Builder, id: InstId) {
        let body = copier.source;
        match body[id].op {
            Op::Open(_) => self.records.push(builder.body().records().len()),
            Op::Exit(_) => self.carried.push(Values::from_slice(&copier.operands(id))),
            Op::End(region) => {
                let before = self.records.pop().expect("the region is open");
                builder.take_back_records(builder.body().records().len() - before);
                let condition = copier.operands(body[region].start)[0];
                let (if_false, if_true) =
                    (self.carried.pop().unwrap_or_default(), self.carried.pop().unwrap_or_default());
                for (index, (if_true, if_false)) in (0..).zip(if_true.into_iter().zip(if_false)) {
                    let result = body.result(region, index);
                    copier.locate(builder, result);
                    copier.replace(result, builder.select(condition, if_true, if_false));
                }
            }
            _ => {}
        }
    }
}

fn choose(context: &Context, body: &Body, hoists: &Hoists) -> SecondaryMap<RegionId, bool> {
    let mut flattens = SecondaryMap::new();
    // Each open region, with what it would cost to run all of it.
    let mut open: Vec<(RegionId, u32)> = Vec::new();
    for (id, inst) in body.insts() {
        let cost = match inst.op {
            Op::Open(region) => {
                open.push((region, 0));
                continue;
            }
            Op::End(region) => {
                let (_, cost) = open.pop().expect("a region is open");
                flattens[region] = is_worthwhile(body, region, cost);
                if flattens[region] { cost } else { u32::MAX }
            }
            Op::Exit(region) if open.last().is_some_and(|&(innermost, _)| innermost == region) => 0,
            _ if open.last().is_none_or(|&(_, total)| total == u32::MAX) => continue,
            Op::Else(_) | Op::Access | Op::Element => 0,
            Op::Result(_) if inst.ty.is_numeric() => inst.ty.lanes().into(),
            Op::Result(_) => 1,
            _ if hoists.is_safe_read(id) => 0,
            _ => speculation_cost(context, body, id).unwrap_or(u32::MAX),
        };
        if let Some((_, total)) = open.last_mut() {
            *total = total.saturating_add(cost);
        }
    }
    flattens
}

fn is_worthwhile(body: &Body, region: RegionId, cost: u32) -> bool {
    let is_selectable = |index| {
        let ty = body[body.result(region, index)].ty;
        ty.is_scalar() || ty.is_vector()
    };
    let allowance = match body[region].hint {
        FlowHint::Branch => return false,
        FlowHint::Flatten => CHEAP_WHEN_ASKED,
        _ => CHEAP,
    };
    body[region].kind == RegionKind::If && cost <= allowance && (0..body[region].results).all(is_selectable)
}
