//! Copying a body through a [`Builder`], which is how every pass changes one.
//!
//! ```text
//! let mut copier = Copier::new(&old);
//! for id in old.ids() {
//!     match old[id].op {
//!         Op::Interesting => { let value = …; copier.replace(id, value) }
//!         _ => copier.copy(&mut builder, id),
//!     }
//! }
//! ```

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::{Body, Builder, InstId, Op, RegionId, Value, Values};

pub struct Copier<'a> {
    pub source: &'a Body,
    values: Vec<Value>,
    regions: Vec<RegionId>,
    /// The parameters of the loop just opened, or the results of the region just closed.
    incoming: Values,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Body) -> Copier<'a> {
        Copier {
            source,
            values: vec![Value::ABSENT; source.len()],
            regions: vec![RegionId::new(0); source.region_count()],
            incoming: Values::new(),
        }
    }

    /// What stands for a value of the source.
    pub fn value(&self, value: Value) -> Value {
        value.as_inst().map_or(value, |id| self.values[id.index()])
    }

    /// What stands for the operands of an instruction of the source.
    pub fn operands(&self, id: InstId) -> SmallVec<[Value; 8]> {
        self.source.operands(id).iter().map(|&operand| self.value(operand)).collect()
    }

    /// Makes `value` stand for the instruction from here on.
    pub fn replace(&mut self, id: InstId, value: Value) {
        self.values[id.index()] = value;
    }

    pub fn region(&self, region: RegionId) -> RegionId {
        self.regions[region.index()]
    }

    /// Makes exits from `region` leave `by` from here on.
    pub fn replace_region(&mut self, region: RegionId, by: RegionId) {
        self.regions[region.index()] = by;
    }

    /// The next instruction of the source that needs copying, which skips what has become unreachable.
    pub fn next(&self, builder: &Builder, id: InstId) -> InstId {
        if builder.is_reachable() { id.next() } else { self.source.end_of_arm(id.next()) }
    }

    /// Gives the builder an instruction's span and `precise` flag, for emitting what replaces it.
    pub fn locate(&self, builder: &mut Builder, id: InstId) {
        builder.span = self.source[id].span;
        builder.precise = self.source[id].precise;
    }

    /// Copies any instruction, brackets included. An instruction may be copied again, as unrolling does.
    pub fn copy(&mut self, builder: &mut Builder, id: InstId) {
        self.copy_with(builder, id, &self.operands(id));
    }

    /// The parameters of the loop just opened, or the results of the region just closed. Where nothing exits the
    /// region there are none.
    pub fn incoming(&self) -> &[Value] {
        &self.incoming
    }

    /// Copies an instruction with other operands, which are values of the new body.
    pub fn copy_with(&mut self, builder: &mut Builder, id: InstId, operands: &[Value]) {
        let inst = &self.source[id];
        self.locate(builder, id);
        match inst.op {
            Op::Nop => {}
            Op::Alias => self.replace(id, operands[0]),
            Op::Open(region) => {
                let (opened, parameters) = builder.open(self.source[region].kind, self.source[region].hint, operands);
                self.replace_region(region, opened);
                self.incoming = parameters;
            }
            Op::Else(_) => builder.otherwise(),
            Op::Case(_) => builder.case(operands),
            Op::End(_) => self.incoming = builder.close(),
            Op::Result(index) | Op::Parameter(index) => {
                let value = self.incoming.get(index as usize).copied();
                self.replace(id, value.unwrap_or_else(|| builder.context.undefined(inst.ty)));
            }
            Op::Exit(region) => builder.exit(self.region(region), operands),
            Op::Repeat(_) => builder.repeat(operands),
            op => self.replace(id, builder.emit(op, inst.ty, operands)),
        }
    }
}
