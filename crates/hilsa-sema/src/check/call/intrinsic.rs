//! Calls of intrinsics and of the methods of built-in types. The table in [`builtins`] chooses their types.

use hilsa_base::{Reported, Span, error};
use hilsa_ir::QueryFlags;
use hilsa_syntax::ast;
use hilsa_syntax::lookup::Qualifier;
use smallvec::SmallVec;

use super::{CallChecker, CallSite};
use crate::builtins::{self, ArgumentType, Mismatch, Namespace, Passing, ResolvedCall, Resolver};
use crate::check::build::Range;
use crate::check::interfaces::check_micromaps;
use crate::check::{Checked, Node};
use crate::observer::{Detail, Kind, Referent, Role};
use crate::tree::{Argument, BuiltinCall, Category, Conversion, ExprKind};
use crate::types::{Object, Scalar, TemplateArgument, Type, TypeId};

impl<'a> CallChecker<'_, 'a> {
    /// `None` if no intrinsic has the name, and a mismatch if none of that name fits.
    pub(super) fn intrinsic(
        &mut self,
        path: &ast::Path<'a>,
        qualifier: Qualifier,
    ) -> Option<Result<Checked<Node<'a>>, Mismatch>> {
        let (symbol, lookup) = (self.site.name.symbol, self.unit.lookup(self.body));
        let namespace = lookup.dx_namespace(qualifier, symbol).or_else(|| lookup.built_in_namespace(path))?;
        self.intrinsic_in(namespace)
    }

    /// As [`intrinsic`](Self::intrinsic), for a name that nothing else has.
    pub(super) fn cpu_intrinsic(&mut self, path: &ast::Path<'a>) -> Option<Result<Checked<Node<'a>>, Mismatch>> {
        let is_visible = self.unit.settings.rules.language.has_assertions && path.qualifiers.is_empty();
        if is_visible { self.intrinsic_in(Namespace::Cpu) } else { None }
    }

    #[inline]
    fn intrinsic_in(&mut self, namespace: Namespace) -> Option<Result<Checked<Node<'a>>, Mismatch>> {
        let resolved = match namespace {
            Namespace::Global => self.resolve_global()?,
            _ => match &self.unit.names[self.site.name.symbol] {
                name @ ("static_pointer_cast" | "reinterpret_pointer_cast") if namespace == Namespace::Vulkan => {
                    return Some(Ok(self.pointer_cast(name == "static_pointer_cast")));
                }
                name => self.resolve_among(builtins::find_function(name, namespace)?),
            },
        };
        Some(resolved.map(|callee| self.built_in(callee, Kind::Intrinsic)))
    }

    fn resolve_global(&mut self) -> Option<Result<ResolvedCall<'a>, Mismatch>> {
        let symbol = self.site.name.symbol;
        let intrinsic = self.unit.intrinsics.find(symbol, &self.unit.names)?;
        let (rows, key) = (intrinsic.rows, intrinsic.key(self.site.arguments));
        let Some(key) = key.filter(|_| self.site.template_arguments.is_none()) else {
            return Some(self.resolve_among(rows));
        };
        if let Some(callee) = intrinsic.recall(key) {
            return Some(Ok(callee));
        }
        let resolved = self.resolve_among(rows);
        if let Ok(callee) = resolved {
            self.unit.intrinsics.find(symbol, &self.unit.names)?.remember(key, callee);
        }
        Some(resolved)
    }

    #[inline(never)]
    fn resolve_among(&self, rows: builtins::Overloads) -> Result<ResolvedCall<'a>, Mismatch> {
        self.table().function(rows, self.site.template_arguments.unwrap_or_default(), &self.argument_types())
    }

    /// `dx::HitObject()`.
    pub fn empty_hit_object(&mut self) -> Checked<Node<'a>> {
        let rows = builtins::find_function("MakeNop", Namespace::HitObject).ok_or(Reported)?;
        let callee = self.table().function(rows, &[], &[]).map_err(|mismatch| self.report_mismatch(mismatch))?;
        self.built_in(callee, Kind::Intrinsic)
    }

    pub fn built_in_method(&mut self) -> Checked<Node<'a>> {
        let CallSite { name, template_arguments, object, arguments, span } = self.site;
        let (object, template_arguments) = (object.ok_or(Reported)?, template_arguments.unwrap_or_default());
        match self.unit.types().as_object(object.ty) {
            Some(Object::BufferPointer { pointee, .. })
                if &self.unit.names[name.symbol] == "Get" && arguments.is_empty() =>
            {
                self.unit.lookup(self.body).observe_built_in(name.span, Kind::BuiltinMethod, object.ty);
                self.unit.resolver(self.body).require_complete(pointee.ty, span)?;
                return Ok(self.unit.build().node(ExprKind::Contents(object), pointee.ty, Category::Place, span));
            }
            Some(Object::Hit)
                if let Some(rows) = builtins::find_function(&self.unit.names[name.symbol], Namespace::HitObject) =>
            {
                // A static method, for which the object is only evaluated.
                self.site.object = None;
                let callee = self.resolve_among(rows).map_err(|mismatch| self.report_mismatch(mismatch))?;
                let call = self.built_in(callee, Kind::Intrinsic)?;
                let both =
                    ExprKind::Sequence(self.unit.arena.alloc_slice_copy(&[self.unit.build().discarded(object), call]));
                return Ok(self.unit.build().value(both, call.ty, span));
            }
            Some(_) => {}
            None => return self.unit.fail(name.span, error::type_without_methods(self.unit.show(object.ty))),
        }
        for argument in template_arguments {
            if let TemplateArgument::Type(argument) = argument {
                self.unit.resolver(self.body).require_complete(argument.ty, span)?;
            }
        }
        match self.table().method(object.ty, &self.unit.names[name.symbol], template_arguments, &self.argument_types())
        {
            Ok(callee) => self.built_in(callee, Kind::BuiltinMethod),
            Err(mismatch) => {
                self.unit.lookup(self.body).observe_built_in_methods(object.ty, name);
                Err(self.report_mismatch(mismatch))
            }
        }
    }

    fn table(&self) -> Resolver<'_, 'a> {
        let unit = &*self.unit;
        Resolver { arena: unit.arena, types: unit.types(), settings: &unit.settings, names: &unit.names }
    }

    fn argument_types(&self) -> SmallVec<[ArgumentType; 8]> {
        let describe = |&argument: &Node<'a>| {
            let is_literal = argument.ty.as_numeric().is_some_and(|numeric| numeric.scalar == Scalar::LiteralInt);
            ArgumentType {
                ty: argument.ty,
                is_place: self.unit.build().as_writable(argument).is_some(),
                constant: argument.as_integer(),
                literal_ends: is_literal.then(|| Range::of(argument)).map_or([0; 2], |range| [range.least, range.most]),
            }
        };
        self.site.arguments.iter().map(describe).collect()
    }

    #[cold]
    pub(super) fn report_mismatch(&self, mismatch: Mismatch) -> Reported {
        let report = self.unit.report();
        let reported = report.error(self.site.name.span, mismatch.error);
        if let Some(argument) = mismatch.argument.and_then(|position| self.site.arguments.get(position)) {
            report.note(argument.span, format!("this argument is {}", report.show(argument.ty)));
        }
        mismatch.notes.into_iter().for_each(|note| report.note(Span::NONE, note));
        reported
    }

    fn built_in(&mut self, callee: ResolvedCall<'a>, kind: Kind) -> Checked<Node<'a>> {
        let CallSite { name, mut object, arguments: given, span, .. } = self.site;
        let referent =
            || Referent::built_in(kind, object.map_or(callee.result, |it| it.ty), Detail::Builtin(callee.builtin));
        self.unit.log.observe(name.span, Role::Use, referent);
        if callee.result != TypeId::VOID {
            self.unit.resolver(self.body).require_complete(callee.result, span)?;
        }
        match (callee.builtin.name, given) {
            ("GetAttributeAtVertex", &[attribute, ..]) => self.require_per_vertex(attribute)?,
            ("TraceRay" | "Invoke", &[.., payload]) => self.require_ray_payload(payload)?,
            // Before 6.9 the bit has no meaning, and a shader may set it in a mask of all flags.
            ("TraceRayInline", &[_, flags, ..]) if self.unit.settings.is_6_9() => self.require_micromaps(flags)?,
            _ => {}
        }
        let mut arguments = SmallVec::<[Argument; 8]>::new();
        if let Some(changed) = object.take_if(|_| callee.builtin.changes_object()) {
            arguments.push(self.out_argument(changed, changed.ty, true)?);
        }
        for (parameter, &argument) in callee.parameters.iter().zip(given) {
            arguments.push(match parameter.passing {
                Passing::In => Argument::In(self.unit.expressions(self.body).convert(argument, parameter.ty)?),
                Passing::Out => self.out_argument(argument, parameter.ty, false)?,
                Passing::InOut => self.out_argument(argument, parameter.ty, true)?,
                Passing::Reference if self.unit.build().bits_of(argument).is_some() => {
                    return self.unit.fail(argument.span, error::atomic_bit_field());
                }
                Passing::Reference => Argument::Reference(self.unit.build().as_writable(argument).unwrap_or(argument)),
            });
        }
        if let Some(folded) = self.unit.build().fold_intrinsic(&callee, given, span) {
            return Ok(folded);
        }
        // `Load<T>` and `Store<T>` move a value one vector at a time, so a large one counts against the budget.
        let stored = callee.parameters.last().filter(|_| callee.result == TypeId::VOID);
        self.unit.fill(stored.map_or(callee.result, |value| value.ty), span)?;
        let call = self.unit.arena.alloc(BuiltinCall { callee, object, arguments: self.unit.slice(&arguments) });
        let result = self.unit.build().value(ExprKind::Builtin(call), callee.result, span);
        // A result whose type only literals chose has a literal type too.
        Ok(match (callee.literal, result.ty.as_numeric()) {
            (Some(scalar @ Scalar::LiteralFloat), Some(numeric)) => {
                let ty = TypeId::numeric(scalar, numeric.shape);
                self.unit.build().value(ExprKind::Convert(Conversion::Elements, result), ty, span)
            }
            _ => result,
        })
    }

    fn require_micromaps(&self, ray_flags: Node<'a>) -> Checked<()> {
        let query = self.site.object.and_then(|query| self.unit.types().as_object(query.ty));
        let (Some(Object::RayQuery(flags)), Some(ray)) = (query, ray_flags.as_integer()) else { return Ok(()) };
        check_micromaps(self.unit, QueryFlags { ray: ray as u32, ..flags }, ray_flags.span)
    }

    fn require_ray_payload(&self, payload: Node<'a>) -> Checked<()> {
        let (settings, program) = (&self.unit.settings, &self.unit.program);
        let is_checked = settings.payload_qualifiers
            && settings.rules.language.checks_payloads
            && self.body.function().is_some_and(|id| program.functions[id].attributes.named_stage().is_some());
        if is_checked
            && program.types.as_struct(payload.ty).is_some_and(|id| !program.types.structs[id].is_ray_payload())
        {
            let span = if let ExprKind::Local(id) = payload.kind { self.body.local(id).span } else { payload.span };
            return self.unit.fail(span, error::traced_payload_unmarked(self.unit.show(payload.ty)));
        }
        Ok(())
    }

    /// `vk::static_pointer_cast<T, alignment>(pointer)` casts only to a base of the pointee, and
    /// `vk::reinterpret_pointer_cast` to any type.
    #[cold]
    fn pointer_cast(&mut self, is_static: bool) -> Checked<Node<'a>> {
        let (unit, types, span) = (&*self.unit, self.unit.types(), self.site.span);
        let (pointee, asked) = match *self.site.template_arguments.unwrap_or_default() {
            [TemplateArgument::Type(pointee)] => (pointee, None),
            [TemplateArgument::Type(pointee), TemplateArgument::Value(alignment)] => (pointee, Some(alignment as u32)),
            _ => return unit.fail(span, error::pointer_cast_template_arguments()),
        };
        let (pointer, from, alignment) = match self.site.arguments {
            &[pointer] if let Some(Object::BufferPointer { pointee, alignment }) = types.as_object(pointer.ty) => {
                (pointer, pointee.ty, alignment)
            }
            _ => return unit.fail(span, error::pointer_cast_operand()),
        };
        let path =
            types.as_struct(from).zip(types.as_struct(pointee.ty)).and_then(|(from, to)| types.base_path(from, to));
        if is_static && path.is_none() && from != pointee.ty {
            return unit.fail(span, error::pointer_cast_to_non_base(unit.show(pointee.ty), unit.show(from)));
        }
        let object = Object::BufferPointer { pointee: unit.oriented(pointee), alignment: asked.or(alignment) };
        let ty = self.unit.program.types.intern(Type::Object(object));
        self.unit.lookup(self.body).observe_built_in(self.site.name.span, Kind::Intrinsic, ty);
        Ok(self.unit.build().value(ExprKind::Convert(Conversion::Object, pointer), ty, span))
    }
}
