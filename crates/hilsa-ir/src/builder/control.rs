//! Building regions, and folding away those whose control flow is trivial.
//!
//! An `if` or `switch` on a constant becomes a block around its one live arm, and so does a loop that never repeats.
//! A block whose only exit is its last instruction dissolves, and an `if` with empty arms becomes selects.
//! So inlining a function with one `return`, or unrolling a loop with a known count, leaves straight-line code.

use hilsa_base::config::FlowHint;

use super::Builder;
use crate::{Folding, InstId, Op, Region, RegionId, RegionKind, Type, Value, Values};

/// A reachable point to which the builder can go back, as long as the regions open there stay in the same arms.
pub struct Checkpoint {
    next: InstId,
    records: usize,
    /// The open regions, each with its count of exits.
    frames: Vec<(Frame, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    region: RegionId,
    /// As the caller opened it, whatever it has been folded to.
    kind: RegionKind,
    arms: Arms,
    /// Whether the last arm has begun: the `else`, or the default.
    is_complete: bool,
    /// The place of its latest [`Exit`] among the builder's.
    latest_exit: Option<u32>,
}

/// A link in the list of one region's exits.
pub(super) struct Exit {
    id: InstId,
    earlier: Option<u32>,
}

/// Which arms of an open region are built.
#[derive(Clone, Copy, PartialEq)]
enum Arms {
    /// None, since the region was opened in unreachable code.
    Dead,
    All,
    /// Its selector is this constant, and the arm for that has not begun.
    Awaits(Value),
    /// Its selector is a constant, and the arm for that has begun.
    Chosen,
}

impl Builder<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        let frames = self.frames.iter().map(|frame| (*frame, self.body[frame.region].exits)).collect();
        Checkpoint { next: self.body.next_id(), records: self.body.records.len(), frames }
    }

    /// Forgets everything since the checkpoint.
    pub fn roll_back(&mut self, Checkpoint { next, records, frames }: Checkpoint) {
        self.truncate(next);
        self.body.records.truncate(records);
        self.frames.clear();
        for (frame, exits) in frames {
            self.body.regions[frame.region].exits = exits;
            self.frames.push(frame);
        }
        self.reachable = true;
    }

    pub fn open_block(&mut self) -> RegionId {
        self.open(RegionKind::Block, FlowHint::None, &[]).0
    }

    pub fn open_if(&mut self, condition: Value, hint: FlowHint) -> RegionId {
        self.open(RegionKind::If, hint, &[condition]).0
    }

    /// A [`case`](Self::case) must follow.
    pub fn open_switch(&mut self, selector: Value, hint: FlowHint) -> RegionId {
        self.open(RegionKind::Switch, hint, &[selector]).0
    }

    /// Gives the loop and its parameters.
    pub fn open_loop(&mut self, first_values: &[Value], hint: FlowHint) -> (RegionId, Values) {
        self.open(RegionKind::Loop, hint, first_values)
    }

    /// Opens a region of any kind, with the operands of its [`Op::Open`]. Gives a loop's parameters too.
    pub fn open(&mut self, kind: RegionKind, hint: FlowHint, operands: &[Value]) -> (RegionId, Values) {
        let start = self.body.insts.next_key();
        let region = self.body.regions.push(Region { kind, hint, start, end: start, exits: 0, results: 0 });
        let arms = match (kind, operands) {
            _ if !self.reachable => Arms::Dead,
            (RegionKind::If, &[Value::TRUE]) => Arms::Chosen,
            (RegionKind::If | RegionKind::Switch, &[selector]) if selector.is_constant() => Arms::Awaits(selector),
            _ => Arms::All,
        };
        let is_complete = matches!(kind, RegionKind::Block | RegionKind::Loop);
        self.frames.push(Frame { region, kind, arms, is_complete, latest_exit: None });
        if arms == Arms::Dead {
            return (region, if kind == RegionKind::Loop { operands.into() } else { Values::new() });
        }
        self.append(Op::Open(region), Type::VOID, operands);
        if arms != Arms::All {
            self.make_block(region);
        }
        self.reachable = kind != RegionKind::Switch && !matches!(arms, Arms::Awaits(_));
        if kind != RegionKind::Loop {
            return (region, Values::new());
        }
        let parameter = |(index, &first): (u32, &Value)| self.append(Op::Parameter(index), self.ty(first), &[]).into();
        (region, (0..).zip(operands).map(parameter).collect())
    }

    /// Begins the `else` of the innermost region.
    pub fn otherwise(&mut self) {
        self.next_arm(Op::Else, &[]);
    }

    /// Begins a case of the innermost region. The default has no constants, and comes last.
    pub fn case(&mut self, constants: &[Value]) {
        self.next_arm(Op::Case, constants);
    }

    fn next_arm(&mut self, head: fn(RegionId) -> Op, constants: &[Value]) {
        let region = self.innermost().region;
        self.exit(region, &[]);
        let frame = self.innermost();
        frame.is_complete = constants.is_empty();
        match frame.arms {
            Arms::All => {
                self.numbering.leave_scope(self.body[region].start);
                self.append(head(region), Type::VOID, constants);
                self.reachable = true;
            }
            Arms::Awaits(selector) if constants.is_empty() || constants.contains(&selector) => {
                frame.arms = Arms::Chosen;
                self.reachable = true;
            }
            Arms::Dead | Arms::Awaits(_) | Arms::Chosen => {}
        }
    }

    /// Leaves an open region. Every exit from it carries values of the same types.
    #[inline]
    pub fn exit(&mut self, region: RegionId, results: &[Value]) {
        if self.reachable {
            let id = self.append(Op::Exit(region), Type::VOID, results);
            self.note_exit(region, id);
            self.reachable = false;
        }
    }

    pub(super) fn note_exit(&mut self, region: RegionId, id: InstId) {
        // Regions are numbered as they open, so the frames are sorted.
        let depth = match self.frames.last() {
            Some(innermost) if innermost.region == region => self.frames.len() - 1,
            _ => self.frames.binary_search_by_key(&region, |frame| frame.region).expect("the region is open"),
        };
        let earlier = self.frames[depth].latest_exit.replace(self.exits.len() as u32);
        self.exits.push(Exit { id, earlier });
        self.body.regions[region].exits += 1;
    }

    /// Leaves `region`, which has no results, if `condition` holds.
    pub fn exit_if(&mut self, condition: Value, region: RegionId) {
        self.open_if(condition, FlowHint::None);
        self.exit(region, &[]);
        self.close();
    }

    /// Ends the body of the innermost region, which is a loop. Only [`close`](Self::close) may follow.
    pub fn repeat(&mut self, next_values: &[Value]) {
        if self.reachable {
            let region = self.innermost().region;
            self.append(Op::Repeat(region), Type::VOID, next_values);
            self.reachable = false;
        }
    }

    /// `value` is absent in a void function.
    pub fn ret(&mut self, value: Value) {
        self.emit(Op::Return, Type::VOID, &[value]);
    }

    /// Closes the innermost region and gives its results. It gives none if nothing exits the region, and then what
    /// follows is unreachable.
    ///
    /// Where no values are carried, the caller may leave things out: an arm that control runs off exits, a loop's
    /// body repeats, and a missing `else` or default is empty.
    pub fn close(&mut self) -> Values {
        let &mut Frame { region, kind, is_complete, .. } = self.innermost();
        match kind {
            RegionKind::If if !is_complete => self.otherwise(),
            RegionKind::Switch if !is_complete => self.case(&[]),
            RegionKind::Loop => self.repeat(&[]),
            _ => {}
        }
        self.exit(region, &[]);
        let frame = self.frames.pop().expect("a region is open");
        if frame.arms == Arms::Dead {
            return Values::new();
        }
        let last = self.body.insts.next_key().previous();
        if kind == RegionKind::Loop && self.body[last].op != Op::Repeat(region) {
            self.make_block(region);
        }
        let Region { kind, start, exits, .. } = self.body[region];
        self.reachable = exits != 0;
        let falls_out = exits == 1 && self.body[last].op == Op::Exit(region);
        if kind == RegionKind::Block && (falls_out || exits == 0) {
            (self.body[start].op, self.body[start].folded) = (Op::Nop, None);
            if !falls_out {
                return Values::new();
            }
            let results = Values::from_slice(self.body.operands(last));
            self.truncate(last);
            return results;
        }
        self.as_selects(region).unwrap_or_else(|| self.end(frame))
    }

    /// Replaces an `if` whose arms do nothing but exit it.
    fn as_selects(&mut self, region: RegionId) -> Option<Values> {
        let Region { kind, hint, start, exits, .. } = self.body[region];
        let is_empty = kind == RegionKind::If && exits == 2 && start.until(self.body.next_id()).len() == 4;
        let is_selectable = |&value: &Value| self.ty(value).is_scalar() || self.ty(value).is_vector();
        let may_convert = self.mode != Folding::Constants && hint != FlowHint::Branch;
        if !is_empty || !may_convert || !self.body.operands(start.next()).iter().all(is_selectable) {
            return None;
        }
        let condition = self.body.operands(start)[0];
        let [if_true, if_false] =
            [start.next(), self.body.next_id().previous()].map(|exit| Values::from_slice(self.body.operands(exit)));
        self.truncate(start);
        self.body.records.truncate(self.body.records.partition_point(|record| record.before <= start));
        Some(
            if_true
                .into_iter()
                .zip(if_false)
                .map(|(if_true, if_false)| self.select(condition, if_true, if_false))
                .collect(),
        )
    }

    fn truncate(&mut self, end: InstId) {
        if let Some(first) = self.body.insts.get(end) {
            self.body.operands.truncate(first.first_operand as usize);
        }
        self.numbering.leave_scope(end);
        self.body.edit_insts(|insts| insts.truncate(end.0 as usize));
    }

    fn end(&mut self, Frame { region, latest_exit, .. }: Frame) -> Values {
        let start = self.body[region].start;
        self.numbering.leave_scope(start);
        self.body.regions[region].end = self.append(Op::End(region), Type::VOID, &[]);
        let Some(latest) = latest_exit else { return Values::new() };
        let mut results = Values::from_slice(self.body.operands(self.exits[latest as usize].id));
        self.body.regions[region].results = results.len() as u32;
        for (index, value) in (0..).zip(&mut results) {
            let result = self.append(Op::Result(index), self.ty(*value), &[]).into();
            let agreed = self.agreed(latest, index).filter(|agreed| agreed.as_inst().is_none_or(|id| id < start));
            *value = agreed.filter(|_| self.mode != Folding::Constants).unwrap_or(result);
        }
        results
    }

    /// What all the exits of a region carry for one result, if that is the same. An undefined value agrees with any.
    fn agreed(&self, latest_exit: u32, index: u32) -> Option<Value> {
        let exits = std::iter::successors(Some(latest_exit), |&exit| self.exits[exit as usize].earlier);
        let mut carried = exits.map(|exit| self.body.operands(self.exits[exit as usize].id)[index as usize]);
        let first = carried.next();
        carried.try_fold(first?, |agreed, value| match agreed == value || self.context.is_undefined(value) {
            true => Some(agreed),
            false => self.context.is_undefined(agreed).then_some(value),
        })
    }

    /// Turns an open region into a block. A loop's parameters become aliases of their first values.
    fn make_block(&mut self, region: RegionId) {
        let Region { kind, start, .. } = self.body[region];
        let open = self.body[start];
        self.body[start].operand_count = 0;
        self.body.regions[region].kind = RegionKind::Block;
        self.body.regions[region].hint = FlowHint::None;
        if kind == RegionKind::Loop {
            for index in 0..open.operand_count {
                let id = self.body.parameter(region, index);
                let parameter = &mut self.body[id];
                (parameter.op, parameter.first_operand, parameter.operand_count) =
                    (Op::Alias, open.first_operand + index, 1);
                parameter.folded = None;
            }
        } else {
            self.body.operands[open.operand_range()].fill(Value::ABSENT);
        }
    }

    fn innermost(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a region is open")
    }
}
