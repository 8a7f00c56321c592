//! Dissolves the blocks that early returns, `continue` and chains of `else if` leave, where other regions can take
//! their exits. The `if`s may then become selects. SPIR-V, which has no blocks, also saves a switch and perhaps a flag.
//!
//! ```text
//! block X                     if c              block X                   loop L
//!   if c                        A                 loop L                    … exit L (a) …
//!     A; exit X        =>     else                  … exit X (a) …   =>     … exit L (b) …
//!   end                         B                   … exit L …            end
//!   B; exit X                 end                 end; exit X (b)
//! end                                           end
//! ```

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, Builder, Context, Copier, Folding, InstId, Op, RegionId, RegionKind};

use crate::analysis::Flow;
use crate::rewrite::{Concerns, room_for};

/// A block with more exits stays, since each would nest one level deeper.
const MOST_EXITS: u32 = 8;

/// How a region takes over the exits of a block.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    None,
    /// An `if` whose arms each run on to the block's end.
    Fork(RegionId),
    /// The block's last region, after which it only exits.
    Tail(RegionId),
}

pub(super) fn run(context: &mut Context, body: &Body) -> Option<Body> {
    let mut blocks = body.regions().filter(|(_, region)| region.kind == RegionKind::Block).map(|(id, _)| id).peekable();
    blocks.peek()?;
    let flow = Flow::new(body);
    let mut roles = SecondaryMap::new();
    for block in blocks {
        if let Some(forks) = forks(body, &flow, block) {
            forks.into_iter().for_each(|fork| roles[fork] = Role::Fork(block));
        } else if let Some(tail) = tail(body, &flow, block) {
            roles[tail] = Role::Tail(block);
        }
    }
    roles.values().find(|&&role| role != Role::None)?;
    let concerns = Concerns::matching(
        body,
        |_, inst| matches!(inst.op, Op::Open(region) | Op::Exit(region) if roles[region] != Role::None),
    );
    let builder = Builder::with_capacity(context, Folding::Exact, room_for(body));
    let mut dissolver = Dissolver { builder, copier: Copier::new(body), roles, concerns, open: Vec::new() };
    let mut id = InstId::from_u32(0);
    while id != body.next_id() {
        id = dissolver.step(id);
    }
    Some(dissolver.builder.finish())
}

/// The `if`s that lie between a block and its exits, if what follows each can move into its arms.
fn forks(body: &Body, flow: &Flow, block: RegionId) -> Option<Vec<RegionId>> {
    let can_fork = |region: RegionId| {
        let runs_once = body[region].exits <= 1 || body[body.after(region)].op == Op::Exit(block);
        body[region].kind == RegionKind::If
            && runs_once
            && flow.exits(body, region).all(|exit| flow.parent(exit) == Some(region))
    };
    let between = |exit| flow.ancestors(body, exit).take_while(|&region| region != block);
    let forks = flow.exits(body, block).flat_map(between).map(|region| can_fork(region).then_some(region));
    (body[block].exits <= MOST_EXITS).then(|| forks.collect())?
}

/// The region that holds all of a block's exits but its last instruction.
fn tail(body: &Body, flow: &Flow, block: RegionId) -> Option<RegionId> {
    let first_exit = flow.exits(body, block).last()?;
    let region = flow.ancestors(body, first_exit).take_while(|&region| region != block).last()?;
    let is_last = body[region].exits == 0 || body[body.after(region)].op == Op::Exit(block);
    (is_last && matches!(body[region].kind, RegionKind::Loop | RegionKind::Switch)).then_some(region)
}

/// A region with a role that is being copied.
struct Open {
    region: RegionId,
    block: RegionId,
    /// What the block's exits left before this region opened.
    outer: RegionId,
    /// The `Else` of a fork whose first arm is being copied.
    second_arm: Option<InstId>,
}

struct Dissolver<'a, 'c> {
    builder: Builder<'c>,
    copier: Copier<'a>,
    roles: SecondaryMap<RegionId, Role>,
    concerns: Concerns,
    open: Vec<Open>,
}

impl Dissolver<'_, '_> {
    /// Gives the instruction to go on from.
    fn step(&mut self, id: InstId) -> InstId {
        let source = self.copier.source;
        self.copier.copy_records(&mut self.builder, id);
        if let Some(last) = self.concerns.pass_over(&mut self.copier, &mut self.builder, id) {
            return self.copier.next(&self.builder, last);
        }
        match source[id].op {
            Op::Open(region) if let Role::Fork(block) | Role::Tail(block) = self.roles[region] => {
                self.copier.copy(&mut self.builder, id);
                let second_arm = (source[region].kind == RegionKind::If).then(|| source.end_of_arm(id.next()));
                self.open.push(Open { region, block, outer: self.copier.region(block), second_arm });
                self.copier.replace_region(block, self.copier.region(region));
            }
            Op::Exit(region) if self.roles[region] != Role::None => {
                for (index, value) in (0..).zip(self.copier.operands(id)) {
                    self.copier.replace(source.result(region, index), value);
                }
                if matches!(self.roles[region], Role::Fork(_)) {
                    return source.after(region);
                }
                self.copier.copy_records(&mut self.builder, source.after(region));
                self.copier.copy(&mut self.builder, source.after(region));
            }
            Op::Else(region) | Op::End(region) if self.ends_arm(region) => return self.next_arm(),
            _ => self.copier.copy(&mut self.builder, id),
        }
        self.copier.next(&self.builder, id)
    }

    /// Whether a bracket of `region` ends an arm of the innermost region with a role.
    fn ends_arm(&self, region: RegionId) -> bool {
        self.roles[region] != Role::None || self.open.last().is_some_and(|open| open.block == region)
    }

    fn next_arm(&mut self) -> InstId {
        let open = self.open.last_mut().expect("a region with a role is open");
        if let Some(head) = open.second_arm.take() {
            self.builder.otherwise();
            return self.copier.next(&self.builder, head);
        }
        let source = self.copier.source;
        self.copier.locate(&mut self.builder, source[open.region].end);
        let results = self.builder.close();
        self.builder.exit(open.outer, &results);
        self.copier.replace_region(open.block, open.outer);
        let end = source[open.block].end;
        self.open.pop();
        end
    }
}
