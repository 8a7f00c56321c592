//! Declarations and values as one line of HLSL, and the comments that go with them.

use hilsa_base::text::list;
use hilsa_base::{Names, Symbol};
use hilsa_sema::builtins::{Builtin, Prototype};
use hilsa_sema::observer::Detail;
use hilsa_sema::tree::{Constant, ExprKind, Function, Program, Variable};
use hilsa_sema::types::{Modifiers, ORIENTATION, Object, Path, Scalar, TypeId};
use hilsa_syntax::{Lexeme, lexemes};

use super::view::Name;
use crate::Kind;
use crate::check::Check;
use crate::tokens::Tokens;

/// The most scalars of a constant that are shown.
const MOST_LEAVES: usize = 16;

#[derive(Clone, Copy)]
pub struct Describer<'c> {
    check: &'c Check,
    program: &'c Program<'c>,
    names: &'c Names,
}

/// A declaration in its file.
pub struct Written<'c> {
    pub tokens: Tokens<'c>,
    pub name: usize,
    kind: Kind,
}

impl Written<'_> {
    /// Without its body or initialiser, but all of a macro's definition.
    pub fn head(&self) -> String {
        let (first, last) = self.tokens.declaration(self.name, self.kind);
        let last = if self.kind == Kind::Macro { last } else { self.tokens.head_end(self.name, self.kind) };
        squeezed(&self.tokens.text[self.tokens.between(first, last)])
    }

    pub fn has_body(&self) -> bool {
        self.tokens.spelling(self.tokens.declaration(self.name, self.kind).1) != ";"
    }

    /// As Markdown that shows the words as they are, line by line.
    pub fn comment(&self) -> String {
        let (first, last) = self.tokens.declaration(self.name, self.kind);
        let comments = self.tokens.comments_on(first, last);
        let lines = comments.iter().flat_map(|comment| comment.trim_end_matches("*/").lines());
        let lines = lines.map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim());
        let worded = lines.filter(|line| line.contains(char::is_alphanumeric));
        worded.map(escaped).collect::<Vec<_>>().join("  \n")
    }
}

fn escaped(line: &str) -> String {
    let mut markdown = String::with_capacity(line.len());
    for (position, character) in line.chars().enumerate() {
        let is_markup = "\\`*_[]<>#|~&".contains(character) || position == 0 && "+-=".contains(character);
        markdown.extend(is_markup.then_some('\\').into_iter().chain([character]));
    }
    markdown
}

/// Code on one line, with no comments.
pub fn squeezed(code: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for (_, range) in lexemes(code).filter(|(lexeme, _)| !matches!(lexeme, Lexeme::Comment | Lexeme::LineEnd)) {
        let is_spaced = range.start > end && !line.is_empty() && !line.ends_with('(') && &code[range.clone()] != ")";
        line.extend(is_spaced.then_some(' '));
        end = range.end;
        line += &code[range];
    }
    line
}

impl<'c> Describer<'c> {
    pub fn new(check: &'c Check) -> Describer<'c> {
        Describer { check, program: check.observed.program(), names: check.observed.names() }
    }

    /// Finds the name at `span` among the tokens of its file.
    pub fn written(self, span: hilsa_base::Span, kind: Kind) -> Option<Written<'c>> {
        let extent = self.check.written(span)?;
        let tokens = Tokens::new(&extent.file.text, &[]);
        Some(Written { name: tokens.starting_at(extent.range.start)?, tokens, kind })
    }

    pub fn ty(self, ty: TypeId) -> String {
        self.program.types.display(ty, self.names).to_string()
    }

    /// `ty` is that of a method's object.
    pub fn prototype(self, row: &Builtin, ty: TypeId) -> Prototype {
        row.prototype(match self.program.types.as_object(ty) {
            Some(Object::Resource(resource)) => Some(resource),
            _ => None,
        })
    }

    /// A few words beside a name in a list.
    pub fn detail(self, name: &Name) -> String {
        match name.detail {
            Detail::Function(id) => {
                let function = &self.program.functions[id];
                format!("{} ({})", self.ty(function.result), self.parameters(function).join(", "))
            }
            Detail::Builtin(row) => self.prototype(row, name.ty).to_string(),
            _ if matches!(name.kind, Kind::Struct | Kind::Enum) || name.ty == TypeId::VOID => String::new(),
            _ if name.ty == TypeId::ERROR => String::new(),
            _ => self.ty(name.ty),
        }
    }

    /// `None` if only the source can say it.
    pub fn declaration(self, name: &Name, word: &str) -> Option<String> {
        let types = &self.program.types;
        Some(match (name.kind, name.detail) {
            (_, Detail::Builtin(row)) => self.prototype(row, name.ty).to_string(),
            (_, Detail::Function(id)) => {
                let function = &self.program.functions[id];
                format!("{}({})", self.callee(function), self.parameters(function).join(", "))
            }
            (Kind::Namespace, _) => format!("namespace {word}"),
            (Kind::Attribute, _) => format!("[{word}]"),
            _ if matches!(name.ty, TypeId::VOID | TypeId::ERROR) => return None,
            (Kind::Global | Kind::Constant, Detail::Global(id)) => {
                let global = &self.program.globals[id];
                self.variable(&global.variable, &self.qualified(global.path, global.variable.name?))
            }
            (_, Detail::Field(owner, index)) => {
                let (owner, field) = (&types.structs[owner], types.structs[owner].fields.get(index as usize)?);
                let owner = owner.name.map_or_else(String::new, |name| self.qualified(owner.path, name) + "::");
                self.variable(&field.variable, &(owner + word))
            }
            (Kind::Struct, _) => format!("struct {}", self.ty(name.ty)),
            (Kind::Enum, _) => format!("enum {}", self.ty(name.ty)),
            (Kind::Alias, _) => format!("typedef {}", self.declarator(name.ty, word)),
            (Kind::BuiltinType, _) => self.ty(name.ty),
            (Kind::TemplateParameter, _) => return None,
            _ => self.declarator(name.ty, word),
        })
    }

    /// Its result and its name.
    pub fn callee(self, function: &Function) -> String {
        let Function { result, path, name, template_arguments, .. } = *function;
        format!(
            "{} {}",
            self.ty(result),
            self.program.types.display_instance(path, name, template_arguments, self.names)
        )
    }

    pub fn parameters(self, function: &Function) -> Vec<String> {
        let parameter = |it: &Variable| self.variable(it, it.name.map_or("", |name| &self.names[name]));
        function.parameters().iter().map(parameter).collect()
    }

    fn qualified(self, path: Path, name: Symbol) -> String {
        self.program.types.display_instance(path, name, &[], self.names).to_string()
    }

    fn variable(self, variable: &Variable, name: &str) -> String {
        let direction = match (variable.modifiers.contains(Modifiers::IN), variable.modifiers.contains(Modifiers::OUT))
        {
            (true, true) => "inout ",
            (false, true) => "out ",
            _ => "",
        };
        let unsaid = Modifiers::IN | Modifiers::OUT | Modifiers::REFERENCE | ORIENTATION;
        let shown = (variable.modifiers - unsaid) | (variable.modifiers & Modifiers::ROW_MAJOR);
        // `static` comes before `const`, as people write them.
        let ordered = (shown - Modifiers::CONST).iter().chain((shown & Modifiers::CONST).iter());
        let mut text: String = ordered.map(|modifier| modifier.keyword() + " ").collect();
        text = text + direction + &self.declarator(variable.ty, name);
        if let Some((semantic, _)) = variable.attributes.semantic() {
            text = text + " : " + &self.names[semantic];
        }
        text
    }

    /// An array's lengths follow the name.
    fn declarator(self, ty: TypeId, name: &str) -> String {
        let (whole, element) = (self.ty(ty), self.ty(self.program.types.innermost(ty)));
        format!("{element} {name}{}", &whole[element.len()..]).trim_end().to_owned()
    }

    /// That of a constant.
    pub fn value(self, name: &Name) -> Option<String> {
        let leaves = match name.detail {
            Detail::Value(leaves) => leaves,
            Detail::Global(id)
                if let global = &self.program.globals[id]
                    && global.variable.modifiers.contains(Modifiers::CONST)
                    && let ExprKind::Constant(leaves) = global.initializer?.kind =>
            {
                leaves
            }
            _ => return None,
        };
        let scalar = self.program.types.arithmetic(self.program.types.innermost(name.ty)).map(|it| it.scalar);
        let shown = leaves.iter().take(MOST_LEAVES).map(|&leaf| match (leaf, scalar) {
            (Constant::Int(value), Some(Scalar::Bool)) => (value != 0).to_string(),
            (Constant::Int(value), Some(scalar)) if scalar.is_unsigned() => (value as u64).to_string(),
            (Constant::Int(value), _) => value.to_string(),
            (Constant::Float(value), Some(Scalar::Double)) => format!("{value:?}"),
            (Constant::Float(value), _) => format!("{:?}", value as f32),
        });
        let shown = list(shown.chain((leaves.len() > MOST_LEAVES).then(|| "…".to_owned())));
        Some(match leaves {
            [] => return None,
            _ if self.program.types.is_aggregate(name.ty) => format!("{{ {shown} }}"),
            [_] => shown.to_string(),
            _ => format!("{}({shown})", self.ty(name.ty)),
        })
    }
}
