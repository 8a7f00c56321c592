//! Loop rotation: moves a loop's test from its top to its bottom, and makes the first test before the loop.
//!
//! ```text
//! loop 0                             if (lt 0, n)
//!   i = parameter                      loop 0
//!   if (le n, i) exit        =>          i = parameter
//!   f(i)                                 f(i)
//!   repeat (add i, 1)                    if (eq (add i, 1), n) exit
//!                                        repeat (add i, 1)
//! ```
//!
//! The first test is more code, so a loop is rotated only where drivers make worse of it as it is:
//!
//! - If it has other exits. A driver that must recover the regions from a graph then tells the exits apart with flags,
//!   and can no longer count the loop's turns.
//! - If its count is capped by `min`. A driver takes the cap for the count, and makes that many copies of the body,
//!   each with its test.

use cranelift_entity::SecondaryMap;
use hilsa_base::config::FlowHint;
use hilsa_ir::{Body, Builder, Context, Copier, Effect, Folding, InstId, Op, RegionId, RegionKind, Value, Values};

use crate::rewrite::{Concerns, room_for};

/// The most instructions that a test may take, since they are copied.
const MOST_COPIED: usize = 16;

pub(super) fn run(context: &mut Context, body: &Body) -> Option<Body> {
    let mut tests = SecondaryMap::<RegionId, Option<Test>>::new();
    for (region, _) in body.regions().filter(|(_, region)| region.kind == RegionKind::Loop) {
        tests[region] = Test::of(context, body, region).filter(|test| test.is_worth_moving(body));
    }
    let branches: Vec<_> = tests.values().flatten().map(|test| test.branch).collect();
    branches.first()?;
    let concerns = Concerns::Only(branches);
    let (mut builder, mut copier) =
        (Builder::with_capacity(context, Folding::Exact, room_for(body)), Copier::new(body));
    // For each rotated loop that is open: its test, the `if` around it, and its results if it makes no turn.
    let mut open = Vec::<(Test, RegionId, Values)>::new();
    let mut id = InstId::from_u32(0);
    while id != body.next_id() {
        copier.copy_records(&mut builder, id);
        match body[id].op {
            Op::Open(region) if let Some(test) = tests[region] => {
                let (ends, results) = test.make(&mut copier, &mut builder, id);
                let enters = builder.not(ends);
                open.push((test, builder.open_if(enters, FlowHint::None), results));
                copier.copy(&mut builder, id);
            }
            Op::Open(branch) if open.last().is_some_and(|(test, ..)| test.branch == id) => id = body[branch].end,
            Op::Repeat(region) if let Some(test) = tests[region] => test.repeat(&mut copier, &mut builder, id),
            Op::End(region) if tests[region].is_some() => {
                let (_, guard, results) = open.pop().expect("the loop is open");
                copier.copy(&mut builder, id);
                builder.exit(guard, copier.incoming());
                builder.otherwise();
                builder.exit(guard, &results);
                for result in builder.close() {
                    id = id.next();
                    copier.replace(id, result);
                }
            }
            _ if let Some(last) = concerns.pass_over(&mut copier, &mut builder, id) => id = last,
            _ => copier.copy(&mut builder, id),
        }
        id = copier.next(&builder, id);
    }
    Some(builder.finish())
}

/// The `if` at the top of a loop, whose one arm leaves the loop and whose other is empty.
#[derive(Clone, Copy)]
struct Test {
    region: RegionId,
    branch: InstId,
    exit: InstId,
    /// The counter and its limit, if the loop counts up by one to a number that does not change.
    count: Option<(Value, Value)>,
}

impl Test {
    fn of(context: &Context, body: &Body, region: RegionId) -> Option<Test> {
        let first = body.parameter(region, body.operands(body[region].start).len() as u32);
        let may_copy = |id: InstId| match body[id].op.effect() {
            Effect::Read => body.is_read_only(context, body.operands(id)[0]),
            effect => effect == Effect::Pure,
        };
        let branch = first.until(body[region].end).take(MOST_COPIED).find(|&id| !may_copy(id))?;
        let Op::Open(inner) = body[branch].op else { return None };
        let (inner, after) = (body[inner], body[inner].end.next());
        let is_bare = inner.kind == RegionKind::If && inner.exits == 1 && branch.until(after).len() == 5;
        if !is_bare || inner.results > 0 || body[after].op == Op::Repeat(region) {
            return None;
        }
        let exit = [branch.next(), inner.end.previous()].into_iter().find(|&arm| body[arm].op == Op::Exit(region))?;
        let count = count(context, body, region, body.operands(branch)[0]).filter(|_| exit == branch.next());
        Some(Test { region, branch, exit, count })
    }

    fn is_worth_moving(self, body: &Body) -> bool {
        let is_capped = |limit| body.unary(Op::Min, body.unary(Op::Convert, limit).unwrap_or(limit)).is_some();
        body[self.region].exits > 1 || self.count.is_some_and(|(_, limit)| is_capped(limit))
    }

    /// Makes the test with the values that `sender` gives the parameters. Gives whether the loop ends, and its results
    /// if it does.
    fn make(self, copier: &mut Copier, builder: &mut Builder, sender: InstId) -> (Value, Values) {
        let mut id = copier.source[self.region].start.next();
        for value in copier.operands(sender) {
            copier.replace(id, value);
            id = id.next();
        }
        id.until(self.branch).for_each(|id| copier.copy(builder, id));
        copier.locate(builder, self.branch);
        let condition = copier.operands(self.branch)[0];
        let ends = if self.exit == self.branch.next() { condition } else { builder.not(condition) };
        (ends, Values::from_slice(&copier.operands(self.exit)))
    }

    fn repeat(self, copier: &mut Copier, builder: &mut Builder, id: InstId) {
        let next = copier.operands(id);
        let (ends, results) = self.make(copier, builder, id);
        // The counter began below its limit, and so meets it before it can pass it.
        let ends = self.count.map_or(ends, |(counter, limit)| builder.eq(copier.value(counter), copier.value(limit)));
        builder.open_if(ends, FlowHint::None);
        builder.exit(copier.region(self.region), &results);
        builder.close();
        copier.copy_with(builder, id, &next);
    }
}

fn count(context: &Context, body: &Body, region: RegionId, ends: Value) -> Option<(Value, Value)> {
    let (Op::Le, &[limit, counter]) = body.definition(ends)? else { return None };
    let (_, index) = body.owner(counter.as_inst()?).filter(|&(owner, _)| owner == region)?;
    let next = body.operands(body[region].end.previous())[index as usize];
    let (Op::Add, &[same, step]) = body.definition(next)? else { return None };
    let steps_by_one =
        same == counter && context.as_scalar(step).is_some_and(|(ty, bits)| ty.is_integer() && bits == 1);
    (steps_by_one && limit.as_inst().is_none_or(|id| id < body[region].start)).then_some((counter, limit))
}
