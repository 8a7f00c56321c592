//! Pure operations. Those that the evaluator knows are done a component at a time, and the rest by their expansions.

use hilsa_ir::{Builder, Folding, Op, Scalar, Type, Value, Values, expand};

use super::{Activation, Held, Translator};
use crate::kernels::Arithmetic;
use crate::program::{Action, Words, words};
use crate::registers::Register;
use crate::{Fault, kernels};

impl Translator<'_> {
    /// One component of a lane-wise operation that the evaluator knows.
    pub(super) fn scalar(&mut self, op: Op, from: Scalar, to: Scalar, inputs: &[Register]) -> Words {
        let (from, to) = (from.full_precision(), to.full_precision());
        let is_widened_by_zeros = !from.is_signed() && from.bits() < to.bits() && words(to) == 1;
        let keeps_bits =
            from == to || !from.is_float() && to.is_integer() && (from.bits() == to.bits() || is_widened_by_zeros);
        if op == Op::Bitcast || op == Op::Convert && keeps_bits {
            return inputs.into();
        }
        // The kernel of `Mad` rounds twice too, and saves a pass over the lanes.
        if let (Op::Add, &[a, b]) = (op, inputs) {
            for (product, other) in [(a, b), (b, a)] {
                if let Some((_, [a, b])) = self.facts[product].factors.filter(|&(scalar, _)| scalar == from) {
                    return self.scalar(Op::Mad, from, to, &[a, b, other]);
                }
            }
        }
        let is_product = from.is_float() && matches!(op, Op::Mul | Op::Mad);
        let mut factors = inputs.chunks(words(from)).take(2);
        let is_zero = is_product && factors.any(|factor| factor.iter().all(|&word| word == Register::ZERO));
        let arithmetic = Arithmetic { op, from, to, is_zero };
        let action = kernels::find(arithmetic).map_or(Action::Evaluate(arithmetic), |kernel| Action::Kernel {
            kernel,
            arithmetic,
            is_revised: true,
        });
        let flushes = self.program.traits.flushes && arithmetic.reads_floats();
        let inputs: Words = inputs.iter().map(|&input| if flushes { self.flush(input) } else { input }).collect();
        let outputs = self.emit(action, words(to), &inputs);
        self.facts[outputs[0]].is_flushed = flushes && to == Scalar::F32;
        self.facts[outputs[0]].factors = (op == Op::Mul && from.bytes() == 4).then(|| (from, [inputs[0], inputs[1]]));
        outputs
    }

    fn flush(&mut self, float: Register) -> Register {
        let is_plain = self.facts[float].is_flushed || self.as_uint(float).is_some_and(|it| !kernels::is_subnormal(it));
        if is_plain {
            return float;
        }
        let flushed = self.emit_one(Action::Flush, &[float]);
        self.facts[flushed].is_flushed = true;
        flushed
    }

    /// On scalars of one word.
    pub(super) fn binary(&mut self, op: Op, scalar: Scalar, a: Register, b: Register) -> Register {
        self.scalar(op, scalar, scalar, &[a, b])[0]
    }

    /// Each component of a value, which may be absent, as another scalar.
    pub(super) fn converted(&mut self, activation: &Activation, value: Value, to: Scalar) -> Result<Words, Fault> {
        let Some(value) = value.present() else { return Ok(Words::new()) };
        let (from, all) = (self.ty(activation, value).scalar(), self.words(activation, value)?);
        Ok(all.chunks(words(from)).flat_map(|component| self.scalar(Op::Convert, from, to, component)).collect())
    }

    pub(super) fn pure(
        &mut self,
        activation: &Activation,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Result<Held, Fault> {
        let types: Vec<_> = operands.iter().map(|&operand| self.ty(activation, operand)).collect();
        let inputs = operands.iter().map(|&operand| self.words(activation, operand)).collect::<Result<Vec<_>, _>>()?;
        let (from, to) = (types[0].scalar(), ty.scalar());
        let component =
            |index: usize| inputs.iter().flat_map(move |input| &input[index * words(from)..][..words(from)]);
        // The evaluator takes powers of negative numbers, for which every device gives a NaN.
        let results = if op.is_lanewise() && op != Op::Pow && op.evaluate(from, to, [0; 3]).is_some() {
            let result = |index| self.scalar(op, from, to, &component(index).copied().collect::<Words>());
            (0..ty.components().into()).flat_map(result).collect()
        } else {
            self.expansion(activation, op, ty, operands)?
        };
        let makes_floats = to.is_float() && !matches!(op, Op::Bitcast | Op::UnpackHalf | Op::MakeDouble);
        if self.options.traps_nan && makes_floats && !self.is_expanding {
            if op.is_lanewise() {
                let types: Box<[_]> = [to].into_iter().chain(types.iter().map(|_| from)).map(Type::of).collect();
                for (index, result) in results.chunks(words(to)).enumerate() {
                    let all: Words = result.iter().chain(component(index)).copied().collect();
                    self.push(Action::TrapNan(types.clone()), &[], &all);
                }
            } else {
                let all = [&results[..], &inputs.concat()].concat();
                self.push(Action::TrapNan([ty].into_iter().chain(types).collect()), &[], &all);
            }
        }
        Ok(results.into())
    }

    /// Builds the expansion as a function of the operands, and inlines that. What happens inside it is not the source's.
    fn expansion(&mut self, activation: &Activation, op: Op, ty: Type, operands: &[Value]) -> Result<Words, Fault> {
        let arguments =
            operands.iter().map(|&operand| self.held(activation, operand)).collect::<Result<Vec<_>, _>>()?;
        let mut builder = Builder::new(self.context, Folding::Constants);
        let parameter = |(index, &operand): (u32, &Value)| match builder.context.as_splat(operand) {
            Some(_) => operand,
            None => builder.emit(Op::Argument(index), activation.body.ty(builder.context, operand), &[]),
        };
        let parameters: Values = (0..).zip(operands).map(parameter).collect();
        let result = expand::expand(&mut builder, op, ty, &parameters).expect("a pure operation has a meaning");
        builder.ret(result);
        let body = builder.finish();
        let was_expanding = std::mem::replace(&mut self.is_expanding, true);
        let held = self.inline(&body, ty, &arguments)?;
        self.is_expanding = was_expanding;
        let Held::Words(words) = held else { unreachable!("an expansion gives numbers") };
        Ok(words[..].into())
    }

    pub(super) fn select(&mut self, activation: &Activation, operands: &[Value]) -> Result<Words, Fault> {
        let [conditions, a, b] = [0, 1, 2].map(|index| self.words(activation, operands[index]));
        let (conditions, a, b) = (conditions?, a?, b?);
        let choose = |word: usize| {
            self.emit_one(Action::Select, &[conditions[word * conditions.len() / a.len()], a[word], b[word]])
        };
        Ok((0..a.len()).map(choose).collect())
    }
}
