//! Leaves only the bindings that a back end can write as they are.
//!
//! ```text
//! debug unused = absent
//! debug pair = { 1, 2 }             debug pair[0] = 1
//! debug pair = absent       =>      debug pair[1] = 2
//!                                   debug pair[0] = undefined
//!                                   debug pair[1] = undefined
//! ```
//!
//! Afterwards a binding is to an instruction, or to a whole constant scalar, vector or matrix. A pointer is a variable.
//! A part that loses its value is bound to an undefined one, and a part that never had one has no record. Only in code
//! that is to be stepped through, a variable that has no value anywhere is bound once to none, to be listed still.

use std::collections::BTreeSet;

use hilsa_ir::debug::{Binding, Event, Indices, Record};
use hilsa_ir::{Body, Constant, Context, GlobalKind, Op, Scalar, ScopeId, Type, Value, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(context: &mut Context, body: &mut Body) {
    if body.records().is_empty() {
        return;
    }
    let computed = body.insts().filter(|(_, inst)| inst.ty.is_numeric()).map(|(_, inst)| inst.ty.scalar());
    let is_free =
        |scalar: &Scalar| Scalar::BASIC.contains(scalar) || scalar.is_min_precision() && !context.folds_in_16_bits;
    let scalars = computed.chain(Scalar::ALL.into_iter().filter(is_free)).collect();
    let old = body.take_records();
    let mut settler = Settler {
        context,
        body,
        scalars,
        known: FxHashMap::default(),
        valued: FxHashSet::default(),
        new: Vec::with_capacity(old.len()),
    };
    for record in old {
        match record.binding() {
            Some(binding) => settler.bind(&record, binding.clone()),
            None => settler.new.push(record),
        }
    }
    let Settler { mut new, valued, .. } = settler;
    new.retain(|record| {
        record
            .binding()
            .is_none_or(|it| it.value != Value::ABSENT || !valued.contains(&(record.location.scope, it.variable)))
    });
    body.set_records(new);
}

struct Settler<'a> {
    context: &'a mut Context,
    body: &'a Body,
    /// The scalars that the device must have anyway. A constant of any other would ask for a feature.
    scalars: FxHashSet<Scalar>,
    /// The paths of the numbers that have values, in each copy of a variable.
    known: FxHashMap<(ScopeId, VariableId), BTreeSet<Indices>>,
    /// The copies that have had any value or address.
    valued: FxHashSet<(ScopeId, VariableId)>,
    new: Vec<Record>,
}

impl Settler<'_> {
    fn bind(&mut self, record: &Record, mut binding: Binding) {
        if let Some(global) = self.context.as_global(binding.value)
            && let GlobalKind::Constant(contents) = self.context.globals[global].kind
        {
            binding.value = contents;
        }
        while let Some(whole) = binding.value.as_constant().filter(|_| !binding.within.is_empty())
            && binding.value != Value::ABSENT
        {
            binding.value = self.context.constant_element(whole, binding.within.remove(0));
        }
        let ty = self.body.ty(self.context, binding.value);
        let Some(constant) = binding.value.as_constant() else {
            let is_variable = matches!(self.body.definition(binding.value), Some((Op::Variable, _)));
            let is_readable = is_variable || self.context.types.pointee(ty).is_none();
            return if is_readable { self.keep(record, binding) } else { self.forget(record, &binding) };
        };
        match self.context.constant(binding.value) {
            Some(Constant::Undefined | Constant::Global(_)) => self.forget(record, &binding),
            _ if ty.is_numeric() && !self.scalars.contains(&ty.scalar()) => self.forget(record, &binding),
            _ if self.is_plain(ty, binding.value) => self.keep(record, binding),
            _ => {
                for index in 0..self.context.types.count(ty).unwrap_or(0) {
                    let value = self.context.constant_element(constant, index);
                    self.bind(record, Binding { value, ..binding.part(index) });
                }
            }
        }
    }

    /// Whether a constant is a scalar, or a vector or matrix that every target has, with no undefined part.
    fn is_plain(&self, ty: Type, constant: Value) -> bool {
        match self.context.constant(constant) {
            Some(Constant::Composite(parts)) if ty.is_native_matrix() || ty.is_vector() && !ty.is_long_vector() => {
                parts.iter().all(|&part| self.is_plain(self.context.types.element(ty, 0), part))
            }
            kind => matches!(kind, Some(Constant::Bits(_))),
        }
    }

    fn keep(&mut self, record: &Record, binding: Binding) {
        let is_value = self.context.types.pointee(self.body.ty(self.context, binding.value)).is_none();
        if is_value && self.context.type_of_part(binding.variable, &binding.path).is_numeric() {
            self.known.entry((record.location.scope, binding.variable)).or_default().insert(binding.path.clone());
        }
        self.valued.insert((record.location.scope, binding.variable));
        self.new.push(Record { event: Event::Binding(binding), ..*record });
    }

    fn forget(&mut self, record: &Record, &Binding { variable, ref path, .. }: &Binding) {
        let known = self.known.entry((record.location.scope, variable)).or_insert_with(|| {
            let event = Event::Binding(Binding::new(variable, Value::ABSENT));
            self.new.extend(self.context.debug.keeps_variables.then_some(Record { event, ..*record }));
            BTreeSet::new()
        });
        let fixed = &path[..path.iter().take_while(|&&index| index != Binding::EVERY).count()];
        let inside = known.range(Indices::from_slice(fixed)..).take_while(|part| part.starts_with(fixed));
        let is_meant =
            |part: &&Indices| part.iter().zip(path).all(|(&own, &index)| [own, Binding::EVERY].contains(&index));
        let mut lost: Vec<_> = inside.filter(is_meant).cloned().collect();
        lost.iter().for_each(|part| _ = known.remove(part));
        // It may be a lane or a row of something that had one value.
        if fixed.len() == path.len() && (0..path.len()).any(|length| known.contains(&path[..length])) {
            lost = vec![path.clone()];
        }
        for path in lost {
            let value = self.context.undefined(self.context.type_of_part(variable, &path));
            self.new
                .push(Record { event: Event::Binding(Binding { path, ..Binding::new(variable, value) }), ..*record });
        }
    }
}
