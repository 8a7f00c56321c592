//! The forms that a call can take. Each checks the callee and the arguments, and hands a [`CallSite`] on.

use hilsa_base::{Reported, Span, error, sym};
use hilsa_syntax::ast::{self, ExpressionKind, Identifier, Operator};
use hilsa_syntax::lookup::{Key, Point, Qualifier};
use smallvec::SmallVec;

use super::ExprChecker;
use super::access::Bounds;
use crate::check::call::CallSite;
use crate::check::lint::unparenthesized;
use crate::check::scope::Entity;
use crate::check::{Checked, Node};
use crate::observer::Kind;
use crate::tree::FunctionId;
use crate::types::TemplateArgument;

type Written<'w, 'a> = &'w [&'a ast::Expression<'a>];

struct Arguments<'a> {
    values: SmallVec<[Node<'a>; 8]>,
    template: Option<&'a [TemplateArgument]>,
}

impl<'a> Arguments<'a> {
    fn site(&self, name: Identifier, object: Option<Node<'a>>, span: Span) -> CallSite<'_, 'a> {
        CallSite { name, template_arguments: self.template, object, arguments: &self.values, span }
    }
}

impl<'a> ExprChecker<'_, 'a> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        callee: &ast::Expression<'a>,
        written: Written<'_, 'a>,
        span: Span,
    ) -> Checked<Node<'a>> {
        // As in C++, parentheses around a name turn off argument-dependent lookup.
        let (is_bare, callee) = (!matches!(callee.kind, ExpressionKind::Parenthesized(_)), unparenthesized(callee));
        match callee.kind {
            ExpressionKind::Name(symbol) => {
                let path = ast::Path::unqualified(Identifier { symbol, span: callee.span });
                self.call_function(&path, is_bare, written, span)
            }
            ExpressionKind::Path(path) => self.call_function(path, is_bare, written, span),
            ExpressionKind::Member { base, member } => match self.base(base, Bounds::Lenient) {
                Ok(object) => self.call_method(object, member, written, span),
                Err(reported) => self.check_after_error(written, reported),
            },
            _ => {
                let (object, arguments) = (self.check(callee), self.arguments(written, None, false));
                self.call_object(object?, &arguments?.values, span)
            }
        }
    }

    /// A built-in method's template arguments keep a matrix's orientation, which is no part of a user's.
    #[inline]
    fn arguments(
        &mut self,
        written: Written<'_, 'a>,
        template: Option<&[ast::TemplateArgument<'a>]>,
        keeps_orientation: bool,
    ) -> Checked<Arguments<'a>> {
        let mut values = SmallVec::new();
        for argument in written {
            self.unit.lints(self.body).comma(argument);
            if let Ok(value) = self.check(argument) {
                values.push(value);
            }
        }
        let mut resolver = self.unit.resolver(self.body);
        let template = template.map(|written| match keeps_orientation {
            true => resolver.oriented_template_arguments(written),
            false => resolver.template_arguments(written),
        });
        if values.len() < written.len() {
            Err(Reported)
        } else {
            Ok(Arguments { values, template: template.transpose()?.map(|given| self.unit.slice(&given)) })
        }
    }

    fn call_function(
        &mut self,
        path: &ast::Path<'a>,
        is_bare: bool,
        written: Written<'_, 'a>,
        span: Span,
    ) -> Checked<Node<'a>> {
        let qualifier = self.unit.resolver(self.body).qualifier(path);
        let qualifier = qualifier.or_else(|reported| self.check_after_error(written, reported))?;
        let (name, lookup) = (path.last.name, self.unit.lookup(self.body));
        let mut found = lookup.find(qualifier, Key::Value(name.symbol), name.span);
        // In a template, the parser cannot know that `T::name` is a type.
        if found.is_none()
            && matches!(qualifier, Qualifier::Scope(_))
            && let Some(entity) = lookup.find(qualifier, Key::Type(name.symbol), name.span)
        {
            let ty = self.unit.resolver(self.body).entity(entity, &path.last);
            return self.constructor(ty, written, span);
        }
        let mut arguments = self.arguments(written, path.last.arguments, false);
        let lookup = self.unit.lookup(self.body);
        let Ok(arguments) = &mut arguments else {
            lookup.observe_callees(found, path);
            return Err(Reported);
        };
        if is_bare && qualifier == Qualifier::None {
            found = lookup.with_associated_functions(found, name.symbol, written, &arguments.values);
        }
        if self.unit.settings.rules.language.has_assertions
            && found.is_none()
            && &self.unit.names[name.symbol] == "assert"
        {
            let sides = self.folded_sides(written, &arguments.values);
            arguments.values.extend(sides.into_iter().flatten());
        }
        let mut call = self.unit.call(self.body, arguments.site(name, None, span));
        match found {
            Some(Entity::Functions(overloads)) => call.named(Some(overloads), path, qualifier),
            None => call.named(None, path, qualifier),
            Some(entity) => self.entity(entity, name).and_then(|it| self.call_object(it, &arguments.values, span)),
        }
    }

    fn call_method(
        &mut self,
        object: Node<'a>,
        path: &ast::Path<'a>,
        written: Written<'_, 'a>,
        span: Span,
    ) -> Checked<Node<'a>> {
        let (name, contents) = (path.last.name, self.unit.build().buffer_contents(object));
        let record = self.unit.types().as_struct(contents.ty);
        let arguments = self.arguments(written, path.last.arguments, record.is_none());
        let Some(id) = record else {
            let lookup = self.unit.lookup(self.body);
            let arguments = arguments.inspect_err(|_| lookup.observe_built_in_methods(object.ty, name))?;
            if let [index] = arguments.values[..]
                && &self.unit.names[name.symbol] == "operator[]"
                && !self.unit.types().is_aggregate(object.ty)
            {
                lookup.observe_built_in(name.span, Kind::BuiltinMethod, object.ty);
                return self.subscript(object, index, Bounds::Strict, span);
            }
            return self.unit.call(self.body, arguments.site(name, Some(object), span)).built_in_method();
        };
        let member = self.find_member(contents, id, path)?;
        let arguments = arguments.inspect_err(|_| self.unit.lookup(self.body).observe_callees(Some(member), path))?;
        if let Entity::Functions(overloads) = member {
            return self.unit.call(self.body, arguments.site(name, Some(object), span)).overloaded(overloads);
        }
        let field = self.member_value(contents, member, name)?;
        self.call_object(field, &arguments.values, span)
    }

    fn call_object(&mut self, object: Node<'a>, arguments: &[Node<'a>], span: Span) -> Checked<Node<'a>> {
        let call = self.overloaded_operator(Operator::Call, object, arguments, span);
        call.unwrap_or_else(|| self.unit.fail(span, error::not_callable(self.unit.show(object.ty))))
    }

    /// `None` unless `object` is a struct that overloads the operator.
    pub(super) fn overloaded_operator(
        &mut self,
        operator: Operator,
        object: Node<'a>,
        arguments: &[Node<'a>],
        span: Span,
    ) -> Option<Checked<Node<'a>>> {
        let object = self.unit.build().buffer_contents(object);
        let scope = self.unit.declarations.record(self.unit.types().as_struct(object.ty)?).scope;
        let symbol = self.unit.names.find(&operator.function_name())?;
        let found = self.unit.scopes.find_member(scope, Key::Value(symbol), Point::END)?;
        let Entity::Functions(overloads) = found.entity else { return None };
        let name = Identifier { symbol, span };
        let site = CallSite { name, template_arguments: None, object: Some(object), arguments, span };
        Some(self.unit.call(self.body, site).overloaded(overloads))
    }

    pub(super) fn call_conversion_operator(&mut self, function: FunctionId, object: Node<'a>) -> Checked<Node<'a>> {
        let (name, span) = (Identifier { symbol: sym::OPERATOR, span: object.span }, object.span);
        let site = CallSite { name, template_arguments: None, object: Some(object), arguments: &[], span };
        self.unit.call(self.body, site).function(function)
    }
}
