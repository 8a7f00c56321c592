//! Marks everything that a `precise` value is computed from, so that fast math leaves it alone from here on.
//!
//! ```text
//! m = mul a, b                m = precise mul a, b
//! s = add m, c        =>      s = precise add m, c
//! use (precise s)             use s
//! ```

use hilsa_ir::{Body, Op};

use crate::analysis::{Demand, Flow};

pub(super) fn run(body: &mut Body, everything: bool) -> bool {
    if !everything && body.insts().all(|(_, inst)| inst.op != Op::Precise) {
        return false;
    }
    let demand = Demand::of(body, &Flow::new(body), |id| body[id].op == Op::Precise);
    for id in body.ids() {
        let inst = &mut body[id];
        inst.precise |= everything || demand.includes(id);
        if inst.op == Op::Precise {
            inst.op = Op::Alias;
        }
    }
    true
}
