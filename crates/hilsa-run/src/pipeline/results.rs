//! The `Results` of a pipeline file: buffers that must equal others after the run, exactly or nearly.

use hilsa_cpu::texture::{Channel, little_endian};
use hilsa_ir::Scalar;

use super::Data;
use super::yaml::Node;
use crate::{Buffer, Problem};

#[derive(Clone, Debug)]
pub struct Check {
    /// Its place, and its name.
    heading: Problem,
    actual: usize,
    expected: usize,
    /// `None` asks for the same bits.
    nearness: Option<Nearness>,
}

#[derive(Clone, Copy, Debug)]
struct Nearness {
    scalar: Scalar,
    tolerance: Tolerance,
    /// Whether a zero will do for a subnormal number of its sign.
    may_flush: bool,
}

#[derive(Clone, Copy, Debug)]
enum Tolerance {
    /// So many floats apart; or, where either number is within `zero` of zero, that far apart.
    Ulps {
        count: u32,
        zero: f64,
    },
    Epsilon(f64),
}

impl Check {
    /// `find` gives the index of the buffer that a node names.
    pub fn read(node: Node, buffers: &[Data], find: impl Fn(Node) -> Result<usize, Problem>) -> Result<Check, Problem> {
        let fields = node.fields("Result Rule Actual Expected ULPT ZeroTolerance Epsilon DenormMode")?;
        let (actual, expected) = (find(fields.required("Actual")?)?, find(fields.required("Expected")?)?);
        let rule = fields.required("Rule")?;
        let tolerance = match rule.text()? {
            "BufferExact" => None,
            "BufferFloatULP" => {
                let zero = fields.optional("ZeroTolerance", Node::float)?.unwrap_or(0.0);
                Some(Tolerance::Ulps { count: fields.required("ULPT")?.uint()?, zero })
            }
            "BufferFloatEpsilon" => Some(Tolerance::Epsilon(fields.required("Epsilon")?.float()?)),
            _ => return Err(rule.problem("expected one of BufferExact, BufferFloatULP, BufferFloatEpsilon")),
        };
        let modes = [("Any", true), ("FTZ", true), ("Preserve", false)];
        let may_flush = fields.optional("DenormMode", |mode| mode.choice(&modes))?.unwrap_or(true);
        let nearness = match (tolerance, buffers[actual].channel) {
            (None, _) => None,
            (Some(tolerance), Channel::Number(scalar))
                if scalar.is_float() && buffers[expected].channel == buffers[actual].channel =>
            {
                Some(Nearness { scalar, tolerance, may_flush: may_flush && scalar != Scalar::F16 })
            }
            _ => return Err(rule.problem("this rule needs two buffers of the same float format")),
        };
        let heading = node.problem(format_args!("the result '{}' is wrong", fields.required("Result")?.text()?));
        Ok(Check { heading, actual, expected, nearness })
    }

    pub fn verify(&self, buffers: &[Buffer]) -> Result<(), Problem> {
        let (actual, expected) = (&buffers[self.actual], &buffers[self.expected]);
        let fail =
            |reason| Err(Problem { message: format!("{}: {reason}", self.heading.message), ..self.heading.clone() });
        let [name, other] = [actual, expected].map(Buffer::name);
        if actual.bytes().len() != expected.bytes().len() {
            return fail(format!(
                "'{name}' has {} bytes, and '{other}' {}",
                actual.bytes().len(),
                expected.bytes().len()
            ));
        }
        let [ours, theirs] =
            [actual, expected].map(|it| it.bytes().chunks_exact(actual.channel.bytes()).map(little_endian));
        let agree = |(ours, theirs)| ours == theirs || self.nearness.is_some_and(|it| it.holds(ours, theirs));
        let mut wrong = ours.zip(theirs).enumerate().filter(|&(_, pair)| !agree(pair));
        let Some((index, (ours, theirs))) = wrong.next() else { return Ok(()) };
        let [ours, theirs] = [ours, theirs].map(|bits| actual.show(bits));
        let others = match wrong.count() {
            0 => String::new(),
            count => format!(", and {count} more differ"),
        };
        fail(format!("number {index} of '{name}' is {ours} where '{other}' has {theirs}{others}"))
    }
}

impl Nearness {
    fn holds(self, actual_bits: u64, expected_bits: u64) -> bool {
        let Nearness { scalar, tolerance, may_flush } = self;
        let [actual, expected] = [actual_bits, expected_bits].map(|bits| scalar.decode(bits));
        if actual.is_nan() || expected.is_nan() {
            return actual.is_nan() && expected.is_nan();
        }
        let is_flushed =
            actual.to_bits() == 0f64.copysign(expected).to_bits() && expected.abs() < *scalar.normal_range().start();
        let (distance, sign) = ((actual - expected).abs(), 1 << (scalar.bits() - 1));
        let rank = |bits: u64| if bits & sign == 0 { bits | sign } else { !bits & scalar.mask() };
        actual == expected
            || may_flush && is_flushed
            || match tolerance {
                Tolerance::Epsilon(epsilon) => distance < epsilon,
                Tolerance::Ulps { zero, .. } if zero > 0.0 && actual.abs().min(expected.abs()) <= zero => {
                    distance <= zero
                }
                Tolerance::Ulps { count, .. } => rank(actual_bits).abs_diff(rank(expected_bits)) <= count.into(),
            }
    }
}
