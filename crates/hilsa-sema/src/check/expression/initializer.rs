//! Initialisers and constructors. A list in braces and a constructor both ignore structure, and take their operands'
//! leaves in order.

use hilsa_base::{Reported, Span, error, sym};
use hilsa_syntax::ast::{self, ExpressionKind};
use smallvec::SmallVec;

use super::ExprChecker;
use crate::check::call::CallSite;
use crate::check::{Checked, Node};
use crate::tree::{ExprKind, Variable};
use crate::types::{Object, Qualified, Type, TypeId};

type Operands<'a> = SmallVec<[Node<'a>; 8]>;

impl<'a> ExprChecker<'_, 'a> {
    /// Checks a variable's initialiser, if it has one. An array with no length takes its length from that.
    pub fn initialize(
        &mut self,
        variable: &mut Variable<'a>,
        written: Option<&ast::Expression<'a>>,
    ) -> Checked<Option<Node<'a>>> {
        let ty = self.unit.types().get(variable.ty);
        let value = match (ty, written.map(|written| written.kind)) {
            // `RayQuery<flags>()` gives a ray query the state that it has anyway.
            (Type::Object(Object::RayQuery(_)), Some(ExpressionKind::Construct { arguments: [], ty })) => {
                self.unit.resolver(self.body).observe_only(ty);
                Ok(None)
            }
            _ => written.map(|written| self.initializer(written, variable.qualified())).transpose(),
        };
        if let Type::Array(_, None) = ty {
            variable.ty = value.ok().flatten().map_or(TypeId::ERROR, |value| value.ty);
            if let Ok(None) = value {
                return self.unit.fail(variable.span, error::unsized_array());
            }
        }
        value
    }

    pub fn initializer(&mut self, written: &ast::Expression<'a>, declared: Qualified) -> Checked<Node<'a>> {
        let unsized_element = match self.unit.types().get(declared.ty) {
            Type::Array(element, None) => Some(element),
            _ => None,
        };
        let ExpressionKind::List(items) = written.kind else {
            self.unit.lints(self.body).comma(written);
            let value = self.check_full(written)?;
            return match (unsized_element, self.unit.types().get(value.ty)) {
                (Some(element), Type::Array(given, Some(_))) if element == given => Ok(value),
                _ => self.convert_to_declared(value, declared),
            };
        };
        let (mut operands, mut ty) = (Operands::new(), declared.ty);
        self.flatten_list(items, &mut operands)?;
        if let Some(element) = unsized_element {
            let length = self.total_leaves(&operands).div_ceil(self.unit.types().leaf_count(element).max(1));
            ty = self.unit.program.types.intern(Type::Array(element, Some(length.max(1) as u32)));
        }
        self.construct(&mut operands, ty, items.first().map_or(written.span, |first| first.span.to(written.span)))
    }

    #[inline(never)]
    pub(super) fn written_constructor(
        &mut self,
        ty: &ast::Type<'a>,
        arguments: &[&'a ast::Expression<'a>],
        span: Span,
    ) -> Checked<Node<'a>> {
        let ty = self.unit.resolver(self.body).ty(ty);
        self.constructor(ty, arguments, span)
    }

    pub(super) fn constructor(
        &mut self,
        ty: Checked<Qualified>,
        arguments: &[&'a ast::Expression<'a>],
        span: Span,
    ) -> Checked<Node<'a>> {
        let ty = ty.or_else(|reported| self.check_after_error(arguments, reported))?.ty;
        let error = match (self.unit.types().get(ty), arguments) {
            (Type::Numeric(_), [_, ..]) => {
                let mut operands = Operands::new();
                self.flatten_list(arguments, &mut operands)?;
                return match operands[..] {
                    [only] if let Some(Object::BufferPointer { .. }) = self.unit.types().as_object(only.ty) => {
                        self.cast(only, ty.into(), span)
                    }
                    _ => self.construct(&mut operands, ty, span),
                };
            }
            (Type::Array(..), _) => error::array_constructor(),
            (Type::Object(Object::Hit), []) => {
                let name = ast::Identifier { symbol: sym::HIT_OBJECT, span };
                let site = CallSite { name, template_arguments: None, object: None, arguments: &[], span };
                return self.unit.call(self.body, site).empty_hit_object();
            }
            (_, []) => error::empty_constructor(self.unit.show(ty)),
            (kind, [only]) => {
                let operand = self.check(only)?;
                if let Type::Struct(_) = kind {
                    self.require_leaf_count(&[self.unit.build().buffer_contents(operand)], ty, span)?;
                }
                return self.cast(operand, ty.into(), span);
            }
            _ => error::no_constructor(self.unit.show(ty)),
        };
        self.check_after_error(arguments, self.unit.error(span, error))
    }

    fn flatten_list(&mut self, items: &[&'a ast::Expression<'a>], operands: &mut Operands<'a>) -> Checked<()> {
        let mut outcome = Ok(());
        for item in items {
            outcome = outcome.and(match item.kind {
                ExpressionKind::List(inner) => self.flatten_list(inner, operands),
                _ => self.check(item).map(|operand| operands.push(operand)),
            });
        }
        outcome
    }

    fn total_leaves(&self, operands: &[Node<'a>]) -> u64 {
        operands.iter().fold(0, |total, operand| total.saturating_add(self.unit.types().leaf_count(operand.ty)))
    }

    /// The number of leaves in `ty`, which the operands must have between them.
    fn require_leaf_count(&mut self, operands: &[Node<'a>], ty: TypeId, span: Span) -> Checked<u64> {
        self.unit.resolver(self.body).require_complete(ty, span)?;
        let (given, needed) = (self.total_leaves(operands), self.unit.types().leaf_count(ty));
        if given == needed {
            return Ok(needed);
        }
        let needed = format!("{needed} element{}", if needed == 1 { "" } else { "s" });
        let given = format!("{given} {}", if given == 1 { "is" } else { "are" });
        self.unit.fail(span, error::wrong_element_count(self.unit.show(ty), needed, given))
    }

    fn construct(&mut self, operands: &mut [Node<'a>], ty: TypeId, span: Span) -> Checked<Node<'a>> {
        if ty == TypeId::ERROR {
            return Err(Reported);
        }
        let element = self.unit.types().innermost(ty);
        self.unit.lints(self.body).list_elements(operands, element);
        if let Some(constructed) = self.unit.build().construct_numeric(operands, ty, span) {
            return Ok(constructed);
        }
        self.unit.resolver(self.body).require_complete(ty, span)?;
        if !self.unit.types().holds_objects(ty) {
            operands.iter_mut().for_each(|operand| *operand = self.unit.build().buffer_contents(operand));
        }
        // A list that writes out a fair share of its leaves costs no more than its own length, so it has no limit.
        if operands.len() < (self.require_leaf_count(operands, ty, span)? / 16) as usize {
            self.require_fillable(ty, span)?;
            self.unit.fill(ty, span)?;
        }
        let types = self.unit.types();
        if types.as_enum(element).is_some()
            && let Some(other) = operands.iter().find(|it| types.arithmetic(it.ty).is_some() && it.ty != element)
        {
            return Err(self.no_conversion(other.ty, element, other.span));
        }
        if let Some(folded) = self.unit.build().fold_aggregate(operands, ty, span) {
            return Ok(folded);
        }
        self.fit_to_leaves(operands, ty)?;
        let given: SmallVec<[TypeId; 8]> = operands.iter().map(|operand| operand.ty).collect();
        if !self.unit.conversions().leaves_convert(&given, ty) {
            return self.unit.fail(span, error::mismatched_elements(self.unit.show(ty)));
        }
        Ok(self.unit.build().value(ExprKind::Construct(self.unit.slice(operands)), ty, span))
    }

    /// Gives each literal, and each element of a heap, the type of the first leaf that it fills.
    fn fit_to_leaves(&mut self, operands: &mut [Node<'a>], ty: TypeId) -> Checked<()> {
        let (leaves, mut position) = (self.unit.types().leaf_types(&[ty]), 0);
        for operand in operands {
            let types = self.unit.types();
            let filled = &leaves[position..][..types.leaf_count(operand.ty) as usize];
            position += filled.len();
            if operand.ty.is_literal() {
                let is_uniform = filled.iter().all(|&leaf| leaf == filled[0]);
                *operand = match types.arithmetic(filled[0]).filter(|_| is_uniform) {
                    Some(leaf) => self.unit.build().with_scalar(operand, leaf.scalar),
                    None => self.unit.build().concrete(operand),
                };
            } else if types.as_object(operand.ty) == Some(Object::HeapElement) {
                *operand = self.convert(operand, filled[0])?;
            }
        }
        Ok(())
    }
}
