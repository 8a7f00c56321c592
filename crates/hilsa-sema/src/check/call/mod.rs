//! One call whose arguments have been checked: choosing what it calls, and passing each argument.

mod intrinsic;
mod resolution;

use hilsa_base::config::HlslVersion;
use hilsa_base::{Reported, Span, Warning, error};
use hilsa_syntax::ast::{self, Identifier};
use hilsa_syntax::lookup::{Key, Qualifier};
use smallvec::SmallVec;

use super::body::Body;
use super::conversion::{Context, Route};
use super::overloads::Overloads;
use super::unit::Unit;
use super::{Checked, Node};
use crate::tree::{Argument, AttributeKind, Call, Category, Conversion, ExprKind, FunctionId, Variable};
use crate::types::{Modifiers, TemplateArgument, TypeId};

#[derive(Clone, Copy)]
pub struct CallSite<'s, 'a> {
    pub name: Identifier,
    pub template_arguments: Option<&'s [TemplateArgument]>,
    pub object: Option<Node<'a>>,
    pub arguments: &'s [Node<'a>],
    pub span: Span,
}

pub struct CallChecker<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
    site: CallSite<'u, 'a>,
}

impl<'a> Unit<'a> {
    pub fn call<'u>(&'u mut self, body: &'u mut Body<'a>, site: CallSite<'u, 'a>) -> CallChecker<'u, 'a> {
        CallChecker { unit: self, body, site }
    }
}

fn is_reference(parameter: &Variable) -> bool {
    parameter.attributes.any(|kind| matches!(kind, AttributeKind::ExtReference))
}

impl<'a> CallChecker<'_, 'a> {
    /// A call with no object, of the functions that lookup has `found` or of an intrinsic. As in DXC, an intrinsic that
    /// fits the arguments wins over the user's functions, but not over methods.
    pub fn named(
        &mut self,
        found: Option<&'a Overloads<'a>>,
        path: &ast::Path<'a>,
        qualifier: Qualifier,
    ) -> Checked<Node<'a>> {
        let name = self.site.name;
        let is_hidden = found.is_some_and(|overloads| self.unit.lookup(self.body).are_methods(overloads));
        let intrinsic = if is_hidden { None } else { self.intrinsic(path, qualifier) };
        match (intrinsic.or_else(|| if found.is_none() { self.cpu_intrinsic(path) } else { None }), found) {
            (Some(Ok(call)), _) => call,
            (_, Some(overloads)) => {
                let function = self.resolve(overloads, self.body.this())?;
                if self.unit.program.functions[function].this.is_some() {
                    self.site.object = Some(self.unit.expressions(self.body).this(name.span)?);
                }
                self.function(function)
            }
            (Some(Err(mismatch)), None) => {
                self.unit.lookup(self.body).observe_callees(None, path);
                Err(self.report_mismatch(mismatch))
            }
            (None, None) => Err(self.unit.lookup(self.body).undeclared(qualifier, Key::Value(name.symbol), name.span)),
        }
    }

    /// A call of one of these methods on the site's object.
    pub fn overloaded(&mut self, overloads: &'a Overloads<'a>) -> Checked<Node<'a>> {
        let function = self.resolve(overloads, self.site.object)?;
        self.site.object = self.site.object.map(|object| self.unit.build().buffer_contents(object));
        self.function(function)
    }

    pub fn function(&mut self, id: FunctionId) -> Checked<Node<'a>> {
        let (CallSite { object, span, .. }, function) = (self.site, &self.unit.program.functions[id]);
        let (owner, parameters, result) = (function.this, function.parameters(), function.result);
        match result {
            TypeId::ERROR => return Err(Reported),
            TypeId::VOID => {}
            _ => self.unit.resolver(self.body).require_complete(result, span)?,
        }
        let this = owner.zip(object).map(|(owner, it)| self.unit.expressions(self.body).base_object(it, owner, span));
        let (this, mut arguments) = (this.transpose()?, SmallVec::<[Argument; 8]>::new());
        for (position, parameter) in parameters.iter().enumerate() {
            let value = match self.site.arguments.get(position) {
                Some(&value) => value,
                None => self.unit.instantiator(self.body).default_argument(id, position)?,
            };
            arguments.push(self.pass(value, parameter, id)?);
        }
        self.body.callees().push(id);
        if self.unit.declarations.signature(id).is_instance && self.unit.program.functions[id].body.is_none() {
            self.unit.instantiator(self.body).request(id, span);
        }
        let call = self.unit.arena.alloc(Call { function: id, this, arguments: self.unit.slice(&arguments) });
        let call = self.unit.build().value(ExprKind::Call(call), result, span);
        Ok(object.filter(|_| this.is_none()).map_or(call, |object| self.unit.build().after_object(object, call)))
    }

    fn pass(&mut self, value: Node<'a>, parameter: &Variable<'a>, function: FunctionId) -> Checked<Argument<'a>> {
        let (unit, Variable { ty, modifiers, attributes, .. }) = (&*self.unit, *parameter);
        if modifiers.contains(Modifiers::NOINTERPOLATION) {
            self.require_per_vertex(value)?;
        }
        if attributes.any(|kind| matches!(kind, AttributeKind::ExtLiteral)) && unit.build().leaves_of(value).is_none() {
            return unit.fail(value.span, error::ext_literal_not_constant());
        } else if modifiers.contains(Modifiers::GROUPSHARED) {
            return Ok(Argument::Reference(value));
        } else if is_reference(parameter) {
            // A function with a body might write to it, so that is given a copy of what is read-only.
            let is_copied = value.category == Category::ReadOnlyPlace
                && modifiers.contains(Modifiers::OUT)
                && !unit.program.functions[function]
                    .attributes
                    .any(|it| matches!(it, AttributeKind::ExtInstruction { .. }));
            if !is_copied {
                return Ok(Argument::Reference(unit.build().concrete(value)));
            }
            return self
                .unit
                .expressions(self.body)
                .convert_to_declared(value, parameter.qualified())
                .map(Argument::In);
        } else if !modifiers.contains(Modifiers::OUT) || self.is_passed_by_value(value, function) {
            let converted = self.unit.expressions(self.body).convert_to_declared(value, parameter.qualified());
            return converted.map(Argument::In);
        }
        // What a user's function writes to must have as many components as the parameter, or only one.
        if let Some((given, wanted)) = value.ty.as_numeric().zip(ty.as_numeric())
            && ![1, wanted.shape.components()].contains(&given.shape.components())
        {
            return unit.fail(value.span, error::out_argument_shape(unit.show(ty), unit.show(value.ty)));
        }
        let copies_in = modifiers.contains(Modifiers::IN);
        if copies_in && unit.settings.version >= HlslVersion::V202x && self.is_group_shared(value) {
            let message = "'inout' copies this groupshared variable in and out; a 'groupshared' parameter would not";
            unit.report().warn(Warning::ParameterUsage, value.span, message);
        }
        self.out_argument(value, ty, copies_in)
    }

    fn is_group_shared(&self, argument: Node<'a>) -> bool {
        argument.category != Category::Value
            && self.body.declared_type(argument, &self.unit.program).modifiers.contains(Modifiers::GROUPSHARED)
    }

    /// Whether an `out` or `inout` parameter accepts this argument without copying back to it. That holds for a
    /// read-only resource and, as in DXC, where a method is given the result of a call or any value in dead code.
    fn is_passed_by_value(&self, argument: Node<'a>, function: FunctionId) -> bool {
        let is_temporary = argument.category == Category::Value
            && (matches!(argument.kind, ExprKind::Call(_))
                || self.body.flow.is_unreachable && self.unit.build().as_writable(argument).is_none());
        argument.category != Category::Place && self.unit.types().holds_objects(argument.ty)
            || is_temporary && self.unit.declarations.signature(function).is_member
    }

    fn out_argument(&mut self, argument: Node<'a>, ty: TypeId, copies_in: bool) -> Checked<Argument<'a>> {
        let Some(mut place) = self.unit.build().as_writable(argument) else {
            return self.unit.fail(argument.span, error::out_argument_not_assignable());
        };
        if let Some(Route::ToBase(base)) = self.unit.conversions().route(place.ty, ty, Context::Implicit) {
            place = self.unit.expressions(self.body).base_object(place, base, place.span)?;
        }
        if let Some((given, wanted)) = place.ty.as_numeric().zip(ty.as_numeric()) {
            self.unit.lints(self.body).narrowing(place, given, wanted);
            if given.shape.components() < wanted.shape.components() {
                self.unit.lints(self.body).narrowing(place, wanted, given);
            }
        }
        let mut copy = |from, to| match self.unit.conversions().route(from, to, Context::Implicit) {
            Some(Route::Direct(conversion)) => Ok(conversion),
            Some(Route::ToBase(_)) => Ok(Conversion::Flatten),
            _ => Err(self.unit.expressions(self.body).no_conversion(from, to, place.span)),
        };
        let copy_in = copies_in.then(|| copy(place.ty, ty)).transpose()?;
        Ok(Argument::Out { place, ty, copy_in, copy_out: copy(ty, place.ty)? })
    }

    /// Some targets keep an input's value for each vertex only if it is marked in every declaration that it passes.
    fn require_per_vertex(&self, argument: Node<'a>) -> Checked<()> {
        if self.unit.settings.rules.stages.needs_marked_per_vertex_inputs
            && !self.body.declared_type(argument, &self.unit.program).modifiers.contains(Modifiers::NOINTERPOLATION)
        {
            return self.unit.fail(argument.span, error::vertex_attribute_interpolated());
        }
        Ok(())
    }
}
