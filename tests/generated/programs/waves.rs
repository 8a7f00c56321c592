//! What only a program of several lanes has: operands that differ among them, and wave operations.

use super::places::Access;
use super::statements::{Flow, Statement, Surroundings, assignment, effect, indented};
use super::{Generator, Node, Values};
use crate::generated::layout::Type;
use crate::generated::scalar::{BOOL, Scalar, Shape, UINT};
use crate::interpreter::wave::Reduction;

/// Each with the type of its operand.
const OPERATIONS: [(&str, Reduction, Scalar); 5] = [
    ("WaveActiveCountBits", Reduction::Sum, BOOL),
    ("WaveActiveSum", Reduction::Sum, UINT),
    ("WavePrefixSum", Reduction::PrefixSum, UINT),
    ("WaveActiveMax", Reduction::Max, UINT),
    ("WaveReadLaneFirst", Reduction::First, UINT),
];

impl Generator {
    /// A `uint` or a `bool` that depends on the lane, and on the turn of a loop if it is in one.
    pub(super) fn divergent(&mut self, scalar: Scalar) -> Node<Values> {
        let counters: Vec<_> =
            self.variables.iter().filter(|variable| variable.name.starts_with('i')).cloned().collect();
        let other = if counters.is_empty() {
            self.numeric(UINT, Shape::Scalar, 0)
        } else {
            self.pick(&counters).place().read()
        };
        let (sum, period) = (format!("(lane + {})", other.text), 2 + self.below(2) as i128);
        let text = if scalar == BOOL { format!("({sum} % {period} == 0)") } else { sum };
        Node::new(text, move |memory| {
            let sum = UINT.wrap(memory.wave.lane as i128 + other.run(memory)[0]);
            vec![if scalar == BOOL { (sum % period == 0).into() } else { sum }]
        })
    }

    fn across_lanes(&mut self, name: &str, reduction: Reduction, operand: Node<Values>) -> Node<Values> {
        let site = self.site();
        Node::new(format!("{name}({})", operand.text), move |memory| {
            let operand = operand.run(memory)[0] as u64;
            vec![memory.wave.reduce(site, reduction, Some(operand)).expect("every operand is defined").into()]
        })
    }

    pub(super) fn wave_statement(&mut self) -> Statement {
        let (name, reduction, scalar) = self.pick(&OPERATIONS);
        let operand = self.numeric(scalar, Shape::Scalar, 1);
        let result = self.across_lanes(name, reduction, operand);
        if self.one_in(4)
            && let Some(target) = self.place_of(&Type::Numeric(UINT, Shape::Scalar), true, 0)
        {
            return assignment(target, result);
        }
        let observe = self.observer();
        effect(format!("observe({})", result.text), move |memory| {
            let value = result.run(memory)[0];
            observe(memory, value);
        })
    }

    /// Each turn serves the lanes that want what the first one wants, and they then leave.
    pub(super) fn waterfall(&mut self, around: &mut Surroundings) -> Statement {
        let (source, wanted) =
            (self.divergent(UINT), self.local('v', Type::Numeric(UINT, Shape::Scalar), Access::Read));
        let first = self.across_lanes("WaveReadLaneFirst", Reduction::First, wanted.place().read());
        let outer = (around.can_break, around.can_continue);
        (around.can_break, around.can_continue) = (true, false);
        let body = self.block(around);
        (around.can_break, around.can_continue) = outer;
        self.variables.pop();

        let served = format!("if ({} == {}) {}", first.text, wanted.name, indented(&format!("{}break;", body.text)));
        let text = format!("for (uint {} = {} % 3;;) {}\n", wanted.name, source.text, indented(&served));
        Node::new(text, move |memory| {
            let own = source.run(memory)[0] % 3;
            memory[wanted.addresses().start] = own;
            let turn = |turn| memory.within(turn, |memory| (first.run(memory)[0] == own).then(|| body.run(memory)));
            if (0..).find_map(turn) == Some(Flow::Return) { Flow::Return } else { Flow::Next }
        })
    }
}
