//! Demanded values: everything that some root instructions depend on, through operands, control and local memory.
//! Vectors are tracked lane by lane.

use cranelift_entity::packed_option::PackedOption;
use hilsa_ir::{Body, Inst, InstId, Op, RegionId, RegionKind, Value};

use super::{Flow, PerInst};

/// A bit for each lane of a vector. All the lanes from the last bit on share it, so a long vector's tail is live or
/// dead as one. Any other value is demanded whole if any bit is set.
type LaneMask = u32;

const WHOLE: LaneMask = LaneMask::MAX;

fn lane_bit(lane: usize) -> LaneMask {
    1 << lane.min(LaneMask::BITS as usize - 1)
}

pub(crate) struct Demand {
    lanes: PerInst<LaneMask>,
    /// The `Construct`s of vectors that may have lanes which are not demanded.
    pub partial_vectors: Vec<InstId>,
}

impl Demand {
    pub fn of(body: &Body, flow: &Flow, is_root: impl Fn(InstId, &Inst) -> bool) -> Demand {
        let demand = Demand { lanes: PerInst::new(body, 0), partial_vectors: Vec::new() };
        let mut walk = Walk { body, flow, demand, reached: body.next_id(), pending: Vec::new(), region: None.into() };
        walk.demand.lanes[Value::ABSENT] = WHOLE;
        for (id, inst) in body.insts().rev() {
            if is_root(id, inst) {
                walk.demand.lanes[id] = WHOLE;
            }
            if walk.demand.includes(id) {
                walk.reach(id, inst);
            }
        }
        walk.demand
    }

    #[inline]
    pub fn includes(&self, id: InstId) -> bool {
        self.lanes[id] != 0
    }

    pub fn includes_lane(&self, id: InstId, lane: usize) -> bool {
        self.lanes[id] & lane_bit(lane) != 0
    }
}

/// It goes backwards, and so meets most instructions after all their users.
struct Walk<'a> {
    body: &'a Body,
    flow: &'a Flow,
    demand: Demand,
    /// How far it has come.
    reached: InstId,
    /// What has gained lanes after the walk passed it.
    pending: Vec<InstId>,
    /// The region that was last demanded for what lies in it.
    region: PackedOption<RegionId>,
}

impl Walk<'_> {
    #[inline(always)]
    fn reach(&mut self, id: InstId, inst: &Inst) {
        self.reached = id;
        // The operands lie ahead, so there is no need to ask whether the walk has passed them.
        self.visit(id, inst, |walk, operand, lanes| walk.demand.lanes[operand] |= lanes);
        if !self.pending.is_empty() {
            self.go_back();
        }
    }

    #[inline(never)]
    fn go_back(&mut self) {
        while let Some(id) = self.pending.pop() {
            self.visit(id, &self.body[id], Walk::add);
        }
    }

    #[inline]
    fn add(&mut self, value: Value, lanes: LaneMask) {
        let demanded = &mut self.demand.lanes[value];
        if lanes & !*demanded != 0 {
            *demanded |= lanes;
            self.pending.extend(value.as_inst().filter(|&id| id >= self.reached));
        }
    }

    #[inline(always)]
    fn visit(&mut self, id: InstId, inst: &Inst, add_operand: impl Fn(&mut Self, Value, LaneMask)) {
        let parent = PackedOption::from(self.flow.parent(id));
        if parent != self.region {
            self.region = parent;
            parent.expand().into_iter().for_each(|region| self.add(self.body[region].start.into(), WHOLE));
        }
        let (operands, lanes) = (self.body.operands_of(inst), self.demand.lanes[id]);
        let lanes = if lanes == WHOLE || inst.ty.is_vector() { lanes } else { WHOLE };
        match inst.op {
            op if op.is_structural() || op == Op::Variable => self.visit_flow(id, lanes),
            Op::Extract(lane) => add_operand(self, operands[0], lane_bit(lane as usize)),
            Op::Construct if lanes != WHOLE => {
                self.demand.partial_vectors.push(id);
                for (lane, &operand) in operands.iter().enumerate() {
                    add_operand(self, operand, if lanes & lane_bit(lane) == 0 { 0 } else { WHOLE });
                }
            }
            op => {
                let lanes = if op.is_lanewise() { lanes } else { WHOLE };
                operands.iter().for_each(|&operand| add_operand(self, operand, lanes));
            }
        }
    }

    /// Follows what flows through regions and memory.
    #[inline(never)]
    fn visit_flow(&mut self, id: InstId, lanes: LaneMask) {
        let (body, flow) = (self.body, self.flow);
        match body[id].op {
            Op::Open(region) => {
                flow.exits(body, region).for_each(|exit| self.add(exit.into(), WHOLE));
                if body[region].kind != RegionKind::Loop {
                    body.operands(id).iter().for_each(|&selector| self.add(selector, WHOLE));
                }
            }
            Op::Result(_) | Op::Parameter(_) => {
                body.owner(id).into_iter().for_each(|(region, _)| self.add(body[region].start.into(), WHOLE));
                flow.incoming(body, id).for_each(|value| self.add(value, lanes));
            }
            Op::Variable => flow.stores(id).for_each(|store| self.add(store.into(), WHOLE)),
            Op::Alias => self.add(body.operands(id)[0], WHOLE),
            _ => {}
        }
    }
}
