//! How instructions nest, and what flows into each result, parameter and variable.

use cranelift_entity::packed_option::PackedOption;
use hilsa_ir::{Body, InstId, Op, RegionId, RegionKind, Value};

use super::PerInst;

pub(crate) struct Flow {
    parents: PerInst<PackedOption<RegionId>>,
    /// Lists that run backwards: from an `Open` through its exits, and from a `Variable` through the stores into it.
    links: PerInst<PackedOption<InstId>>,
    regions: Vec<RegionId>,
}

impl Flow {
    pub fn new(body: &Body) -> Flow {
        let (parents, links) = (PerInst::new(body, None.into()), PerInst::new(body, None.into()));
        let mut flow = Flow { parents, links, regions: Vec::with_capacity(body.region_count()) };
        // The instructions from `first` on have this parent.
        let (mut parent, mut first) = (PackedOption::default(), InstId::from_u32(0));
        for (id, inst) in body.insts().filter(|(_, inst)| inst.op.is_structural() || inst.op == Op::Store) {
            match inst.op {
                Op::Open(region) => {
                    flow.parents.fill(first..id.next(), parent);
                    (parent, first) = (region.into(), id.next());
                }
                Op::End(region) => {
                    flow.parents.fill(first..id.next(), parent);
                    (parent, first) = (flow.parents[body[region].start], id.next());
                    flow.regions.push(region);
                }
                Op::Exit(region) => flow.link(body[region].start, id),
                Op::Store if let Some(variable) = body.variable(body.operands(id)[0]) => flow.link(variable, id),
                _ => {}
            }
        }
        flow
    }

    fn link(&mut self, head: InstId, id: InstId) {
        self.links[id] = std::mem::replace(&mut self.links[head], id.into());
    }

    fn list(&self, head: InstId) -> impl Iterator<Item = InstId> + Clone {
        std::iter::successors(self.links[head].expand(), |&id| self.links[id].expand())
    }

    /// In the order in which they end.
    pub fn regions(&self) -> &[RegionId] {
        &self.regions
    }

    /// The innermost region around an instruction. A region's `Open` lies outside it, and its `End` inside.
    #[inline]
    pub fn parent(&self, id: InstId) -> Option<RegionId> {
        self.parents[id].expand()
    }

    /// The regions around an instruction, from the innermost.
    pub fn ancestors<'a>(&'a self, body: &'a Body, id: InstId) -> impl Iterator<Item = RegionId> + 'a {
        std::iter::successors(self.parent(id), |&region| self.parent(body[region].start))
    }

    /// From last to first.
    pub fn exits(&self, body: &Body, region: RegionId) -> impl Iterator<Item = InstId> + Clone {
        self.list(body[region].start)
    }

    /// From last to first.
    pub fn stores(&self, variable: InstId) -> impl Iterator<Item = InstId> + Clone {
        self.list(variable)
    }

    /// The values that meet at a result or parameter. Other instructions have none.
    pub fn incoming<'a>(&'a self, body: &'a Body, id: InstId) -> impl Iterator<Item = Value> + 'a {
        let (first, index) = match body.owner(id) {
            Some((region, index)) if matches!(body[id].op, Op::Parameter(_)) => (Some(body[region].start), index),
            Some((region, index)) => (self.links[body[region].start].expand(), index),
            None => (None, 0),
        };
        let senders = std::iter::successors(first, |&sender| match body[sender].op {
            Op::Open(region) => Some(body[region].end.previous()),
            _ => self.links[sender].expand(),
        });
        senders.map(move |sender| body.operands(sender)[index as usize])
    }

    /// What a value is computed from or chosen by.
    pub fn sources<'a>(&'a self, body: &'a Body, id: InstId) -> impl Iterator<Item = Value> + 'a {
        let branch = body.owner(id).filter(|&(region, _)| body[region].kind != RegionKind::Loop);
        let selector = branch.and_then(|(region, _)| body.operands(body[region].start).first().copied());
        body.operands(id).iter().copied().chain(self.incoming(body, id)).chain(selector)
    }
}
