//! A module as text, for `--emit ir` and for snapshots. It is for reading only: nothing parses it.

use std::fmt::{self, Display, Formatter, from_fn};

use hilsa_base::config::FlowHint;
use hilsa_base::text::list;

use crate::{Body, Constant, Context, FunctionId, Global, GlobalKind, InstId, Module, Op, Type, TypeKind, Value};

/// Deeper regions are indented no further, so that the text stays linear in the size of the body.
const DEEPEST_INDENT: usize = 40;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let context = &self.context;
        for definition in context.types.structs.values() {
            let fields = definition.fields.iter();
            let fields = fields.map(|field| from_fn(|f| write!(f, "{}: {}", field.name, context.show_type(field.ty))));
            writeln!(f, "struct {} {{ {} }}", definition.name, list(fields))?;
        }
        for global in context.globals.values() {
            writeln!(f, "@{}: {} {}", global.name, context.show_type(global.ty), role(context, global))?;
        }
        self.live_functions().into_iter().try_for_each(|id| self.write_function(f, id))
    }
}

fn role(context: &Context, global: &Global) -> impl Display {
    from_fn(move |f| match &global.kind {
        GlobalKind::Static(first) => write!(f, "static {}", context.show_value(*first)),
        GlobalKind::Constant(contents) => write!(f, "constant {}", context.show_value(*contents)),
        GlobalKind::Resource(binding) => {
            f.write_str("resource")?;
            let places = [("register", binding.register), ("space", binding.space)];
            places.iter().try_for_each(|(name, number)| number.map_or(Ok(()), |number| write!(f, " {name} {number}")))
        }
        GlobalKind::Input(variable) => write!(f, "input {}{}", variable.semantic, variable.index),
        GlobalKind::Output(variable) => write!(f, "output {}{}", variable.semantic, variable.index),
        other => f.write_str(&snake_case(other)),
    })
}

/// `WaveReduce(Sum)` becomes `wave_reduce(sum)`.
fn snake_case(item: impl fmt::Debug) -> String {
    let mut text = String::new();
    let mut follows_lower_case = false;
    for letter in format!("{item:?}").chars() {
        if letter.is_ascii_uppercase() && follows_lower_case {
            text.push('_');
        }
        follows_lower_case = letter.is_ascii_lowercase();
        text.push(letter.to_ascii_lowercase());
    }
    text
}

impl Context {
    pub fn show_type(&self, ty: Type) -> impl Display {
        from_fn(move |f| match self.types.kind(ty) {
            TypeKind::Array(element, Some(length)) => write!(f, "[{}; {length}]", self.show_type(element)),
            TypeKind::Array(element, None) => write!(f, "[{}]", self.show_type(element)),
            TypeKind::Struct(id) => f.write_str(&self.types.structs[id].name),
            TypeKind::Pointer(pointee) => write!(f, "*{}", self.show_type(pointee)),
            TypeKind::Resource(resource) => {
                let (kind, element) = (resource.kind, self.show_type(resource.element));
                write!(f, "{:?}<{element}, {}>", kind.shape, snake_case(kind.access))
            }
            TypeKind::Inline(id) => write!(f, "{id}"),
            TypeKind::RayQuery(flags) => write!(f, "RayQuery<{flags}>"),
            _ => write!(f, "{ty:?}"),
        })
    }

    pub fn show_value(&self, value: Value) -> impl Display {
        from_fn(move |f| match (self.constant(value), self.as_scalar(value)) {
            _ if value == Value::ABSENT => f.write_str("_"),
            _ if value == Value::TRUE || value == Value::FALSE => write!(f, "{}", value == Value::TRUE),
            (_, Some((scalar, bits))) if scalar.is_integer() => {
                write!(f, "{}{}", scalar.extend(bits), if scalar.is_signed() { "" } else { "u" })
            }
            (_, Some((scalar, bits))) if scalar.bytes() == 8 => write!(f, "{:?}", scalar.decode(bits)),
            (_, Some((scalar, bits))) => write!(f, "{:?}", scalar.decode(bits) as f32),
            (Some(Constant::Composite(parts)), _) => {
                write!(f, "{{{}}}", list(parts.iter().map(|&part| self.show_value(part))))
            }
            (Some(Constant::Global(global)), _) => write!(f, "@{}", self.globals[*global].name),
            (Some(other), _) => f.write_str(&snake_case(other)),
            (None, _) => write!(f, "{value:?}"),
        })
    }

    /// One line of a listing.
    pub fn show_inst(&self, body: &Body, id: InstId) -> impl Display {
        from_fn(move |f| {
            let inst = &body[id];
            if inst.ty != Type::VOID {
                write!(f, "{id}: {} = ", self.show_type(inst.ty))?;
            }
            if inst.precise {
                f.write_str("precise ")?;
            }
            match inst.op {
                Op::Open(region) => {
                    write!(f, "{region}: {}", snake_case(body[region].kind))?;
                    if body[region].hint != FlowHint::None {
                        write!(f, " [{}]", snake_case(body[region].hint))?;
                    }
                }
                Op::Else(_) => f.write_str("else")?,
                Op::Case(_) => f.write_str("case")?,
                Op::End(_) => f.write_str("end")?,
                Op::Exit(region) => write!(f, "exit {region}")?,
                Op::Repeat(_) => f.write_str("repeat")?,
                op => f.write_str(&snake_case(op))?,
            }
            match body.operands(id) {
                [] | [Value::ABSENT] => Ok(()),
                operands => write!(f, " {}", list(operands.iter().map(|&operand| self.show_value(operand)))),
            }
        })
    }

    pub fn show_body(&self, body: &Body) -> impl Display {
        from_fn(move |f| {
            let mut depth = 1usize;
            for (id, inst) in body.insts().filter(|(_, inst)| inst.op != Op::Nop) {
                depth = depth.saturating_sub(matches!(inst.op, Op::Else(_) | Op::Case(_) | Op::End(_)).into());
                writeln!(f, "{:1$}{2}", "", 2 * depth.min(DEEPEST_INDENT), self.show_inst(body, id))?;
                depth += usize::from(matches!(inst.op, Op::Open(_) | Op::Else(_) | Op::Case(_)));
            }
            Ok(())
        })
    }
}

impl Module {
    fn write_function(&self, f: &mut Formatter<'_>, id: FunctionId) -> fmt::Result {
        let function = &self.functions[id];
        let context = &self.context;
        let parameters = list(function.parameters.iter().map(|&ty| context.show_type(ty)));
        let (linkage, result) = (snake_case(function.linkage), context.show_type(function.result));
        writeln!(f, "\n{id}: {linkage} {}({parameters}) -> {result}", function.name)?;
        context.show_body(&function.body).fmt(f)
    }
}
