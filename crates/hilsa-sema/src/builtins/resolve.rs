//! Overload resolution for built-ins. A function's rows are tried in order and the first that fits is taken, unlike
//! the user's overloads, which are ranked.

use bumpalo::Bump;
use hilsa_base::config::MatrixOrder;
use hilsa_base::{Error, Names, Stages, error};
use smallvec::SmallVec;

use super::row::{Availability, Builtin};
use super::signature::{ArgumentType, Element, Form, Length, MOST_SLOTS, Passing, Pattern, ScalarSet, Slot};
use super::{Overloads, methods};
use crate::Settings;
use crate::types::{
    Numeric, ORIENTATION, Object, Qualified, Resource, Scalar, Shape, TemplateArgument, TypeId, Types, matrix_order,
};

/// A call matched to a row of the table. Its types are concrete, even where the arguments are literals with no suffix.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedCall<'a> {
    pub builtin: &'static Builtin,
    /// One for each argument.
    pub parameters: &'a [Parameter],
    pub result: TypeId,
    /// `literal int` or `literal float`, if `T` was deduced from such literals alone, the result is a `T`, and there are
    /// no outputs. The checker then treats the result as a literal too.
    pub literal: Option<Scalar>,
    /// The stages that may make the call.
    pub stages: Stages,
    /// A bit for each slot of the signature that has an argument.
    pub(super) filled: u8,
    /// The `row_major` or `column_major` of the template argument.
    pub(super) order: Option<MatrixOrder>,
}

impl ResolvedCall<'_> {
    /// Whether the call has no side effect, so that ignoring its result deserves a warning. As in DXC, operations across
    /// the lanes of a wave or quad count as having one.
    pub fn only_gives_value(&self) -> bool {
        const WITH_EFFECTS: [&str; 9] = [
            "Wave",
            "Quad",
            "Consume",
            "IncrementCounter",
            "DecrementCounter",
            "Proceed",
            "ReportHit",
            "ReadClock",
            "SubpassLoad",
        ];
        let name = self.builtin.name;
        self.result != TypeId::VOID
            && self.parameters.iter().all(|parameter| parameter.passing == Passing::In)
            && (name.starts_with("WaveGet") || !WITH_EFFECTS.iter().any(|start| name.starts_with(start)))
    }
}

impl Overloads {
    /// Whether no row looks at the value of an argument, or at whether it can be written.
    pub(crate) fn depend_only_on_types(self) -> bool {
        self.0.iter().all(|row| {
            row.precondition.is_none()
                && !matches!(row.stages, Availability::ByArguments(_))
                && row.signature.slots.iter().all(|slot| slot.passing == Passing::In)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: TypeId,
    pub passing: Passing,
}

/// Why a call matches no row.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub error: Error,
    /// The argument to blame.
    pub argument: Option<usize>,
    pub notes: Vec<String>,
}

pub struct Resolver<'r, 'a> {
    pub arena: &'a Bump,
    pub types: &'r Types<'a>,
    pub settings: &'r Settings,
    pub names: &'r Names,
}

#[derive(Clone, Copy)]
struct CallSite<'s, 'a> {
    object: Option<Object<'a>>,
    template_arguments: &'s [TemplateArgument],
    arguments: &'s [ArgumentType],
}

/// Why one row does not fit.
enum Failure {
    /// The row takes from the first count of arguments to the second.
    Count(usize, usize),
    /// An argument, the name of its parameter, and what was expected.
    Argument(usize, &'static str, String),
    /// A fault of the call as a whole.
    Call(Error),
}

impl<'a> Resolver<'_, 'a> {
    pub fn function(
        &self,
        overloads: Overloads,
        template_arguments: &[TemplateArgument],
        arguments: &[ArgumentType],
    ) -> Result<ResolvedCall<'a>, Mismatch> {
        self.first_fit(overloads.0.iter(), CallSite { object: None, template_arguments, arguments })
    }

    pub fn method(
        &self,
        object_type: TypeId,
        name: &str,
        template_arguments: &[TemplateArgument],
        arguments: &[ArgumentType],
    ) -> Result<ResolvedCall<'a>, Mismatch> {
        let object = self.types.as_object(object_type);
        let is_own = |row: &&Builtin| object.is_some_and(|object| row.receiver.accepts(object));
        let rows = methods().filter(|row| row.name == name).filter(is_own);
        if rows.clone().next().is_some() {
            return self.first_fit(rows, CallSite { object, template_arguments, arguments });
        }
        let distances = methods().filter(is_own).map(|row| (strsim::osa_distance(row.name, name), row.name));
        let nearest = distances.min().filter(|&(distance, _)| distance <= name.len() / 3);
        let error = error::no_such_method(self.types.display(object_type, self.names), name);
        Err(Mismatch {
            error: error.suggesting(nearest.map(|(_, nearest)| nearest)),
            argument: None,
            notes: Vec::new(),
        })
    }

    fn first_fit(
        &self,
        rows: impl Iterator<Item = &'static Builtin>,
        site: CallSite<'_, 'a>,
    ) -> Result<ResolvedCall<'a>, Mismatch> {
        let mut failures = SmallVec::<[_; 2]>::new();
        for row in rows {
            match (Candidate { resolver: self, row, site, scalar: None, shape: Shape::Scalar }).run() {
                Ok(call) => return Ok(call),
                Err(failure) => failures.push((row, failure)),
            }
        }
        Err(self.explain(&failures, site.arguments))
    }

    /// Reports why the first row with the right number of parameters does not fit, with a note for every row.
    fn explain(&self, failures: &[(&Builtin, Failure)], arguments: &[ArgumentType]) -> Mismatch {
        let name = failures[0].0.name;
        let candidate = |(row, _): &(&Builtin, _)| match row.element_types() {
            Some(types) => format!("candidate: {row}, where T is {types}"),
            None => format!("candidate: {row}"),
        };
        let notes = failures.iter().map(candidate).collect();
        let mut counts = Vec::new();
        for (_, failure) in failures {
            match *failure {
                Failure::Count(least, usize::MAX) => counts.push(format!("at least {least}")),
                Failure::Count(least, most) if least == most => counts.push(least.to_string()),
                Failure::Count(least, most) => counts.push(format!("{least} to {most}")),
                Failure::Call(ref error) => {
                    return Mismatch { error: error.clone(), argument: None, notes };
                }
                Failure::Argument(index, parameter, ref expected) => {
                    let found = self.types.display(arguments[index].ty.concrete(), self.names);
                    let error = error::intrinsic_argument_type(name, expected, parameter, found);
                    return Mismatch { error, argument: Some(index), notes };
                }
            }
        }
        counts.dedup();
        let noun = if counts == ["1"] { "argument" } else { "arguments" };
        let error = error::intrinsic_argument_count(name, counts.join(" or "), noun, arguments.len());
        Mismatch { error, argument: None, notes }
    }
}

/// The state of matching a call to one row.
struct Candidate<'t, 'a> {
    resolver: &'t Resolver<'t, 'a>,
    row: &'static Builtin,
    site: CallSite<'t, 'a>,
    /// `T`, as deduced from the arguments so far.
    scalar: Option<Scalar>,
    /// The shared shape, likewise.
    shape: Shape,
}

/// The slot of each argument, by its index in the signature.
type Assignment = SmallVec<[usize; MOST_SLOTS]>;

impl<'a> Candidate<'_, 'a> {
    fn run(mut self) -> Result<ResolvedCall<'a>, Failure> {
        let signature = self.row.signature;
        let assignment = self.assign()?;
        let slots = assignment.iter().map(|&slot| &signature.slots[slot]).enumerate();
        let template = self.template_argument()?;
        for (index, slot) in slots.clone() {
            self.deduce(slot, self.site.arguments[index], template)
                .map_err(|expected| Failure::Argument(index, slot.name, expected))?;
        }
        let deducers = slots.clone().filter(|(_, slot)| matches!(slot.pattern, Pattern::Numeric(Element::Deduced, _)));
        let literal = self.scalar.filter(|scalar| scalar.is_literal() && self.keeps_literal(*scalar));
        self.finish_deduction(deducers)?;

        let parameter = |(index, slot): (usize, &Slot)| Parameter {
            ty: self.instantiate(slot.pattern, Some(index), template),
            passing: slot.passing,
        };
        let parameters = self.resolver.arena.alloc_slice_fill_iter(slots.map(parameter));
        let result = self.instantiate(signature.result, None, template);
        self.check_16_bit_types(parameters, result)?;
        if let Some(holds) = self.row.precondition {
            holds(self.row.name, self.resolver.settings, self.element(Element::Texel), self.site.arguments)
                .map_err(Failure::Call)?;
        }
        let filled = assignment.iter().fold(0, |filled, slot| filled | 1 << slot);
        let modifiers = template.map(|template| template.modifiers);
        let order = modifiers.filter(|modifiers| modifiers.intersects(ORIENTATION)).map(matrix_order);
        let stages = match self.row.stages {
            Availability::ByArguments(allow) => allow(self.site.arguments),
            _ => self.row.stages(self.resolver.settings),
        };
        Ok(ResolvedCall { builtin: self.row, parameters, result, literal, stages, filled, order })
    }

    /// Whether the result can stay a literal, as `max(1, 2)` does.
    fn keeps_literal(&self, literal: Scalar) -> bool {
        let signature = self.row.signature;
        let is_any_width = if literal.is_float() {
            self.row.scalars.contains(Scalar::Float)
        } else {
            self.row.scalars == ScalarSet::Numeric
        };
        is_any_width
            && matches!(signature.result, Pattern::Numeric(Element::Deduced, _))
            && signature.slots.iter().all(|slot| slot.passing == Passing::In)
    }

    fn resource(&self) -> Option<Resource> {
        if let Some(Object::Resource(resource)) = self.site.object { Some(resource) } else { None }
    }

    fn length_of(&self, length: Length) -> u16 {
        self.resource().map_or(0, |resource| length.of(resource.kind()).into())
    }

    fn contents(&self) -> TypeId {
        match self.site.object {
            Some(Object::Resource(Resource { element, .. }) | Object::Stream(_, element)) => element.ty,
            _ => TypeId::VOID,
        }
    }

    /// Pairs the arguments with slots, passing over those that this kind of object does not have.
    fn assign(&self) -> Result<Assignment, Failure> {
        let slots = self.row.signature.slots;
        let resource = self.resource();
        let mut assignment = Assignment::new();
        (0..slots.len()).filter(|&slot| slots[slot].applies_to(resource)).for_each(|slot| assignment.push(slot));
        let least = assignment.iter().take_while(|&&slot| !slots[slot].is_optional).count();
        let is_variadic = slots.last().is_some_and(|slot| slot.pattern == Pattern::Rest);
        let most = if is_variadic { usize::MAX } else { assignment.len() };
        if !(least..=most).contains(&self.site.arguments.len()) {
            return Err(Failure::Count(least, most));
        }
        assignment.resize(self.site.arguments.len(), slots.len().saturating_sub(1));
        Ok(assignment)
    }

    fn template_argument(&self) -> Result<Option<Qualified>, Failure> {
        let signature = self.row.signature;
        let is_templated = || {
            signature.result == Pattern::Templated
                || signature.slots.iter().any(|slot| slot.pattern == Pattern::Templated)
        };
        match *self.site.template_arguments {
            [] => Ok(None),
            _ if !is_templated() => Err(Failure::Call(error::intrinsic_not_template(self.row.name))),
            [TemplateArgument::Type(argument)] if self.is_data(argument.ty) => Ok(Some(argument)),
            _ => Err(Failure::Call(error::intrinsic_template_argument(self.row.name))),
        }
    }

    fn is_data(&self, ty: TypeId) -> bool {
        ty != TypeId::VOID && ty != TypeId::STRING && !self.resolver.types.holds_objects(ty)
    }

    /// Checks an argument against its slot, and deduces `T` and the shared shape from it. Fails with what was expected.
    fn deduce(&mut self, slot: &Slot, argument: ArgumentType, template: Option<Qualified>) -> Result<(), String> {
        let (types, ty) = (self.resolver.types, argument.ty);
        let record = || types.as_struct(ty).map(|id| &types.structs[id]);
        let require = |holds: bool, expected: &str| if holds { Ok(()) } else { Err(expected.to_owned()) };
        match slot.pattern {
            Pattern::Numeric(element, form) => {
                let deduced = types.arithmetic(ty).and_then(|numeric| self.deduce_numeric(element, form, numeric));
                deduced.ok_or_else(|| self.expectation(element, form))?
            }
            Pattern::Object(object) => {
                let own_kind = self.resource().map(|resource| resource.kind());
                if !types.as_resource(ty).is_some_and(|resource| object.accepts(resource.kind(), own_kind)) {
                    return Err(format!("a matching {}", slot.pattern));
                }
            }
            Pattern::Templated => require(template.is_some() || self.is_data(ty), "a value that holds only numbers")?,
            Pattern::Struct => {
                require(record().is_some() && self.is_data(ty), "a struct that holds only numbers")?;
                require(!types.holds(ty, &TypeId::is_long_vector), "a struct with no vector of over four components")?
            }
            Pattern::RayQuery => require(matches!(types.as_object(ty), Some(Object::RayQuery(_))), "a RayQuery")?,
            Pattern::HitObject => require(types.as_object(ty) == Some(Object::Hit), "a dx::HitObject")?,
            Pattern::RayDesc => {
                let name = record().filter(|record| record.is_built_in).and_then(|record| record.name);
                require(name == Some(hilsa_base::sym::RAY_DESC), "a RayDesc")?
            }
            Pattern::String => require(ty == TypeId::STRING, "a string")?,
            Pattern::Rest => require(types.arithmetic(ty).is_some(), "a number")?,
            Pattern::Void | Pattern::Contents | Pattern::LastArgument => {}
        }
        require(slot.passing == Passing::In || argument.is_place, "a variable that can be written")
    }

    fn deduce_numeric(&mut self, element: Element, form: Form, Numeric { scalar, shape }: Numeric) -> Option<()> {
        let scalar = if matches!(scalar, Scalar::Int8x4Packed | Scalar::Uint8x4Packed) { Scalar::Uint } else { scalar };
        match element {
            Element::Deduced => self.scalar = Some(self.scalar.map_or(scalar, |other| other.combine(scalar))),
            Element::Unsigned if !ScalarSet::OnlyUnsigned.contains(scalar) && scalar != Scalar::LiteralInt => {
                return None;
            }
            _ => {}
        }
        let fits = match (form, shape) {
            (_, Shape::Scalar) | (Form::Product, _) => true,
            (Form::Scalar | Form::Length(Length::Extent(_)), _) => shape.components() == 1,
            (Form::Vector(least), Shape::Vector(length)) => length >= least,
            (Form::Length(least), Shape::Vector(length)) => length >= self.length_of(least),
            (Form::Shared, _)
            | (Form::SharedVector, Shape::Vector(_))
            | (Form::SharedMatrix | Form::Square, Shape::Matrix { .. }) => {
                self.shape = intersect(self.shape, shape)?;
                true
            }
            _ => false,
        };
        fits.then_some(())
    }

    fn expectation(&self, element: Element, form: Form) -> String {
        match (element, form, self.shape) {
            (Element::Fixed(_) | Element::Unsigned, Form::Scalar | Form::Vector(_) | Form::Length(_), _) => {
                let ty = self.instantiate(Pattern::Numeric(element, form), None, None);
                format!("'{}'", self.resolver.types.display(ty, self.resolver.names))
            }
            (_, Form::Vector(length), _) => format!("a vector of {length}"),
            (_, Form::Scalar, _) => "a scalar".to_owned(),
            (_, Form::SharedVector, _) | (_, Form::Shared, Shape::Vector(_)) => "a scalar or vector".to_owned(),
            (_, Form::SharedMatrix | Form::Square, _) | (_, Form::Shared, Shape::Matrix { .. }) => {
                "a matrix".to_owned()
            }
            _ => "a scalar, vector or matrix".to_owned(),
        }
    }

    /// Makes `T` a concrete type that the row allows, given the arguments that it was deduced from.
    fn finish_deduction<'s>(
        &mut self,
        deducers: impl Iterator<Item = (usize, &'s Slot)> + Clone,
    ) -> Result<(), Failure> {
        let (Some(scalar), Some((first, slot))) = (self.scalar, deducers.clone().next()) else { return Ok(()) };
        let scalars = self.row.scalars;
        // For `fma`, each argument must be a `double` or a literal: a `float` is not promoted to match the others.
        let is_foreign = |&(index, _): &(usize, &Slot)| {
            let given = self.site.arguments[index].ty;
            scalars == ScalarSet::OnlyDouble
                && !given.is_literal()
                && given.as_numeric().is_none_or(|given| !scalars.contains(given.scalar))
        };
        if let Some((index, slot)) = deducers.clone().find(is_foreign) {
            return Err(Failure::Argument(index, slot.name, scalars.description().to_owned()));
        }
        let preferences: &[Scalar] = match scalar {
            Scalar::LiteralInt => {
                self.integer_preferences(deducers.flat_map(|(index, _)| self.site.arguments[index].literal_ends))
            }
            Scalar::LiteralFloat => &[Scalar::Float, Scalar::Double, Scalar::Float16],
            _ => &[scalar],
        };
        self.scalar = preferences.iter().copied().find(|&scalar| scalars.contains(scalar)).or(scalars.fallback());
        self.scalar.map(drop).ok_or_else(|| Failure::Argument(first, slot.name, scalars.description().to_owned()))
    }

    /// The types for a `T` that is deduced from integer literals, best first. Signed types come first if a literal is
    /// negative, or if the result is a `T`, which must then combine with other operands as a literal would.
    fn integer_preferences(&self, values: impl Iterator<Item = i64>) -> &'static [Scalar] {
        use Scalar::*;
        let (least, greatest) = values.fold((0, 0), |(least, greatest), value| (value.min(least), value.max(greatest)));
        let is_signed = least < 0 || matches!(self.row.signature.result, Pattern::Numeric(Element::Deduced, _));
        if is_signed && i32::try_from(least).is_ok() && i32::try_from(greatest).is_ok() {
            &[Int, Int64, Uint, Int16, Float, Double]
        } else if least == 0 && u32::try_from(greatest).is_ok() {
            &[Uint, Uint64, Int, Uint16, Float, Double]
        } else if is_signed {
            &[Int64, Uint64, Int, Float, Double]
        } else {
            &[Uint64, Uint, Int, Float, Double]
        }
    }

    /// The type of the argument at `position`, or of the result.
    fn instantiate(&self, pattern: Pattern, position: Option<usize>, template: Option<Qualified>) -> TypeId {
        let arguments = self.site.arguments;
        let own = position.map_or(TypeId::UINT, |position| arguments[position].ty);
        match pattern {
            Pattern::Void => TypeId::VOID,
            Pattern::Numeric(element, form) => TypeId::numeric(self.element(element), self.form(form, position)),
            Pattern::Contents => self.contents(),
            Pattern::Templated if template.is_none() && own == TypeId::scalar(Scalar::LiteralInt) => TypeId::UINT,
            Pattern::Templated => template.map_or(own.concrete(), |template| template.ty),
            Pattern::LastArgument => arguments[arguments.len() - 1].ty,
            Pattern::HitObject => self.resolver.types.find_object(Object::Hit).expect("it is declared with `dx`"),
            Pattern::Object(_) | Pattern::Struct | Pattern::RayDesc | Pattern::RayQuery => own,
            Pattern::String | Pattern::Rest => own.concrete(),
        }
    }

    fn element(&self, element: Element) -> Scalar {
        match element {
            Element::Fixed(scalar) => scalar,
            Element::Unsigned => Scalar::Uint,
            Element::Deduced | Element::NonDeduced => self.scalar.unwrap_or(Scalar::Float),
            Element::Texel => {
                let (types, mut texel) = (self.resolver.types, Scalar::Float);
                types.for_each_leaf(self.contents(), &mut |leaf| {
                    texel = types.arithmetic(leaf).map_or(texel, |numeric| numeric.scalar);
                });
                texel
            }
        }
    }

    fn form(&self, form: Form, position: Option<usize>) -> Shape {
        let (rows, columns) = self.shape.dimensions();
        match form {
            Form::Scalar => Shape::Scalar,
            Form::Vector(length) => Shape::Vector(length),
            Form::Matrix(rows, columns) => Shape::Matrix { rows, columns },
            Form::Shared | Form::SharedVector => self.shape,
            Form::SharedMatrix => Shape::Matrix { rows, columns },
            Form::Square => Shape::Matrix { rows: rows.min(columns), columns: rows.min(columns) },
            Form::Transposed => Shape::Matrix { rows: columns, columns: rows },
            Form::Length(length) => Shape::with_length(self.length_of(length)),
            Form::Product => {
                let numeric = |index: usize| self.resolver.types.arithmetic(self.site.arguments[index].ty);
                let shape = |index| numeric(index).map_or(Shape::Scalar, |numeric| numeric.shape);
                product(shape(0), shape(1))[position.unwrap_or(2)]
            }
        }
    }

    fn check_16_bit_types(&self, parameters: &[Parameter], result: TypeId) -> Result<(), Failure> {
        let is_16_bit = |ty: TypeId| ty.as_numeric().is_some_and(|numeric| numeric.scalar.size() == 2);
        let uses_them = is_16_bit(result) || parameters.iter().any(|parameter| is_16_bit(parameter.ty));
        if uses_them && !self.resolver.settings.native_16bit_types {
            return Err(Failure::Call(error::intrinsic_needs_16bit_types(self.row.name)));
        }
        Ok(())
    }
}

/// The largest shape that both truncate to. A scalar spreads to any; vectors and matrices do not mix.
fn intersect(so_far: Shape, other: Shape) -> Option<Shape> {
    let ((rows, columns), (other_rows, other_columns)) = (so_far.dimensions(), other.dimensions());
    let (rows, columns) = (rows.min(other_rows), columns.min(other_columns));
    match (so_far, other) {
        (Shape::Scalar, _) => Some(other),
        (Shape::Vector(_), Shape::Vector(_)) => Some(Shape::Vector(columns)),
        (Shape::Matrix { .. }, Shape::Matrix { .. }) => Some(Shape::Matrix { rows, columns }),
        _ => None,
    }
}

/// The shapes of the two operands of `mul`, truncated until they agree, and of its result.
fn product(left: Shape, right: Shape) -> [Shape; 3] {
    let matrix = |rows, columns| Shape::Matrix { rows, columns };
    let (rows, left_inner) = left.dimensions();
    let (right_inner, columns) = if let Shape::Vector(length) = right { (length, 1) } else { right.dimensions() };
    let inner = left_inner.min(right_inner);
    match (left, right) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => [left, right, other],
        (Shape::Vector(_), Shape::Vector(_)) => [Shape::Vector(inner), Shape::Vector(inner), Shape::Scalar],
        (Shape::Vector(_), _) => [Shape::Vector(inner), matrix(inner, columns), Shape::Vector(columns)],
        (_, Shape::Vector(_)) => [matrix(rows, inner), Shape::Vector(inner), Shape::Vector(rows)],
        _ => [matrix(rows, inner), matrix(inner, columns), matrix(rows, columns)],
    }
}
