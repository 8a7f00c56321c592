//! Builds a module from bitcode that may be damaged or hostile.
//!
//! A module that this accepts can be printed and written again without a panic: every id refers to something, every
//! instruction has the operands of its operation, and types and constants nest to a bounded depth. It does not check
//! that the code is valid in any other way. Time and memory are linear in the length of the input, unless it is
//! made to collide in the hash tables.

mod body;
mod stream;

use std::mem::take;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use self::stream::Block;
use super::*;
use crate::llvm::*;

/// How deep types, or the constants of one block, may nest. This bounds every recursion over them.
const MAX_NESTING: u32 = 160;

/// The module so far, and what the bitcode's numbers stand for in it.
struct Reader {
    module: Module,
    types: Vec<Type>,
    attribute_lists: Vec<AttributeList>,
    attachments: FxHashMap<u64, Attachment>,
    /// The globals, functions and constants of the module.
    values: Vec<Value>,
    /// How much metadata the module's blocks hold. Each record keeps its number, so references need no translation.
    metadata_count: u64,
}

impl Module {
    /// `None` if the bitcode is damaged, or holds what DXIL never does.
    pub fn from_bitcode(bitcode: &[u8]) -> Option<Module> {
        let top = stream::read_module(bitcode, &[])?;
        let (mut reader, defined) = Reader::read(&top)?;
        let mut bodies = top.blocks.iter().filter(|inner| inner.id == block::FUNCTION);
        for function in defined {
            reader.module.functions[function].body = Some(reader.body(function, bodies.next()?)?);
        }
        Some(reader.module)
    }

    /// The same with every function only declared, which is quicker.
    pub fn declarations_from_bitcode(bitcode: &[u8]) -> Option<Module> {
        Some(Reader::read(&stream::read_module(bitcode, &[block::FUNCTION])?)?.0.module)
    }
}

fn text(fields: &[u64]) -> String {
    let text = String::from_utf8(fields.iter().map(|&byte| byte as u8).collect());
    text.unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
}

fn at<T: Copy>(items: &[T], number: u64) -> Option<T> {
    items.get(usize::try_from(number).ok()?).copied()
}

fn alignment(field: u64) -> Alignment {
    Alignment(field as u8 & 0x1f)
}

impl Reader {
    /// Reads all but the bodies, and gives the functions that have one.
    fn read(top: &Block) -> Option<(Reader, Vec<FunctionId>)> {
        let (types, attachments, values) = Default::default();
        let (module, attribute_lists) = (Module::new(false), vec![AttributeList::default()]);
        let mut reader = Reader { module, types, attribute_lists, attachments, values, metadata_count: 0 };
        reader.attributes(top)?;
        reader.types(top)?;
        let (mut initializers, mut defined) = (Vec::new(), Vec::new());
        for (code, fields) in top.records() {
            match code {
                module_code::TRIPLE => reader.module.triple = text(fields).into(),
                module_code::DATA_LAYOUT => reader.module.data_layout = text(fields).into(),
                module_code::GLOBAL => initializers.push(reader.global(fields)?),
                module_code::FUNCTION => defined.extend(reader.function(fields)?),
                _ => {}
            }
        }
        let constants = reader.constants(top, reader.values.len())?;
        reader.values.extend(constants);
        for (global, number) in reader.module.globals.values_mut().zip(initializers) {
            global.initializer = if let Some(number) = number { Some(at(&reader.values, number)?) } else { None };
        }
        reader.metadata(top)?;
        for (_, fields) in top.inner(block::SYMBOLS) {
            let (&number, name) = fields.split_first()?;
            match at(&reader.values, number)? {
                Value::Global(id) => reader.module.globals[id].name = text(name),
                Value::Function(id) => reader.module.functions[id].name = text(name),
                _ => {}
            }
        }
        Some((reader, defined))
    }

    fn attributes(&mut self, top: &Block) -> Option<()> {
        let (table, mut groups) = (&mut self.module.attributes, FxHashMap::default());
        for (_, fields) in top.inner(block::ATTRIBUTE_GROUPS) {
            let (&[id, slot], mut rest) = fields.split_first_chunk()?;
            let attributes = std::iter::from_fn(|| (!rest.is_empty()).then(|| attribute(&mut rest)));
            let group = (AttributeSlot(slot as u32), attributes.collect::<Option<_>>()?);
            groups.insert(id, table.groups.insert_full(group).0);
        }
        for (_, ids) in top.inner(block::ATTRIBUTE_LISTS) {
            let mut list: Vec<_> = ids.iter().map(|id| groups.get(id).copied()).collect::<Option<_>>()?;
            list.sort_by_key(|&group| table.groups[group].0);
            self.attribute_lists.push(AttributeList((table.lists.insert_full(list).0 + 1).try_into().ok()?));
        }
        Some(())
    }

    fn types(&mut self, top: &Block) -> Option<()> {
        use type_code::*;
        let (mut depths, mut name) = (SecondaryMap::<Type, u32>::new(), String::new());
        for record in top.inner(block::TYPES) {
            let ty = |number| at(&self.types, number);
            let list = |numbers: &[u64]| numbers.iter().copied().map(ty).collect::<Option<_>>();
            let kind = match record {
                (COUNT, _) => continue,
                (STRUCT_NAME, fields) => {
                    name = text(fields);
                    continue;
                }
                (VOID, _) => TypeKind::Void,
                (HALF, _) => TypeKind::Half,
                (FLOAT, _) => TypeKind::Float,
                (DOUBLE, _) => TypeKind::Double,
                (LABEL, _) => TypeKind::Label,
                (METADATA, _) => TypeKind::Metadata,
                (INTEGER, &[bits @ 1..=64]) => TypeKind::Integer(bits as u8),
                (POINTER, &[pointee, space]) => TypeKind::Pointer(ty(pointee)?, AddressSpace::from_number(space)?),
                (ARRAY, &[length, element]) => TypeKind::Array(ty(element)?, length as u32),
                (VECTOR, &[length, element]) => TypeKind::Vector(ty(element)?, length as u32),
                (UNNAMED_STRUCT | NAMED_STRUCT, [_, fields @ ..]) => TypeKind::Struct(take(&mut name), list(fields)?),
                (OPAQUE, _) => TypeKind::Opaque(take(&mut name)),
                (FUNCTION, [_, types @ ..]) if !types.is_empty() => TypeKind::Function(list(types)?),
                _ => return None,
            };
            let depth = kind.parts().iter().map(|&part| depths[part] + 1).max().unwrap_or(0);
            let ty = (depth < MAX_NESTING).then(|| self.module.intern_type(kind))?;
            depths[ty] = depth;
            self.types.push(ty);
        }
        Some(())
    }

    /// Gives the number of its initialiser, if it has one.
    fn global(&mut self, fields: &[u64]) -> Option<Option<u64>> {
        let &[ty, flags, initializer, linkage, aligned] = fields.first_chunk()?;
        let global = Global {
            name: String::new(),
            pointer: self.module.pointer(at(&self.types, ty)?, AddressSpace::from_number(flags >> 2)?),
            is_constant: flags & 1 != 0,
            has_unnamed_address: fields.get(8).is_some_and(|&flag| flag != 0),
            linkage: Linkage::from_number(linkage)?,
            initializer: None,
            alignment: alignment(aligned),
        };
        self.values.push(Value::Global(self.module.globals.push(global)));
        Some(initializer.checked_sub(1))
    }

    /// Gives the function if it has a body.
    fn function(&mut self, fields: &[u64]) -> Option<Option<FunctionId>> {
        let &[ty, convention, is_declaration, linkage, attributes, aligned] = fields.first_chunk()?;
        let ty = at(&self.types, ty).filter(|&ty| matches!(self.module.kind(ty), TypeKind::Function(_)))?;
        let id = self.module.declare_function(String::new(), ty, at(&self.attribute_lists, attributes)?);
        let function = &mut self.module.functions[id];
        function.linkage = Linkage::from_number(linkage)?;
        function.convention = CallingConvention::from_number(convention)?;
        function.alignment = alignment(aligned);
        self.values.push(Value::Function(id));
        Some((is_declaration == 0).then_some(id))
    }

    /// The constants of a module or a function, which are numbered from `first`.
    ///
    /// A constant may refer to a later one, so they are made in rounds, each from those of the rounds before it.
    fn constants(&mut self, outer: &Block, first: usize) -> Option<Vec<Value>> {
        let (mut records, mut ty) = (Vec::new(), Type::I32);
        for record in outer.inner(block::CONSTANTS) {
            match record {
                (constant_code::SET_TYPE, &[number]) => ty = at(&self.types, number)?,
                _ => records.push((ty, record)),
            }
        }
        let mut made = vec![None; records.len()];
        for _ in 0..MAX_NESTING {
            let earlier = made.clone();
            for (slot, &(ty, record)) in made.iter_mut().zip(&records).filter(|(slot, _)| slot.is_none()) {
                let value =
                    |number| at(&self.values, number).or_else(|| at(&earlier, number.checked_sub(first as u64)?)?);
                *slot = constant(&self.module, ty, record, value).map(|constant| self.module.constant(ty, constant));
            }
            if made == earlier {
                break;
            }
        }
        made.into_iter().collect()
    }

    /// Module-level metadata by a number that counts from one, where zero is null.
    fn node(&self, number: u64) -> Option<Metadata> {
        (number <= self.metadata_count).then_some(Metadata(number as u32))
    }

    fn metadata(&mut self, top: &Block) -> Option<()> {
        use metadata_code::*;
        let records = || top.inner(block::METADATA);
        self.metadata_count = records().filter(|(code, _)| !matches!(*code, KIND | NAME | NAMED_NODE)).count() as u64;
        let mut name = String::new();
        for record in records() {
            match record {
                (KIND, fields) => self.attachment_kind(*fields.first()?, text(&fields[1..])),
                (NAME, fields) => name = text(fields),
                (NAMED_NODE, fields) => {
                    let nodes = fields.iter().map(|index| self.node(index.checked_add(1)?)).collect::<Option<_>>()?;
                    self.module.named_metadata.insert(take(&mut name).into(), nodes);
                }
                _ => self.module.metadata.entries.push(self.metadata_entry(record)?),
            }
        }
        Some(())
    }

    fn attachment_kind(&mut self, number: u64, name: String) {
        self.attachments.insert(number, Attachment::named(&mut self.module, &name));
    }

    /// Gives whether it is distinct too.
    fn metadata_entry(&self, (code, fields): (u32, &[u64])) -> Option<(MetadataKind, bool)> {
        use metadata_code::*;
        Some(match code {
            STRING => (MetadataKind::String(text(fields)), false),
            VALUE => (MetadataKind::Value(at(&self.values, *fields.get(1)?)?), false),
            NODE | DISTINCT_NODE => {
                let operands = fields.iter().map(|&number| self.node(number)).collect::<Option<_>>()?;
                (MetadataKind::Tuple(operands), code == DISTINCT_NODE)
            }
            _ => {
                let (kind, (flags, fields)) = (DebugKind::from_number(code)?, fields.split_first()?);
                let values = kind.fields().zip(fields).map(|((_, ty), &field)| match ty {
                    FieldType::Metadata { is_required } => {
                        Some(self.node(field.checked_add(is_required.into())?)?.0.into())
                    }
                    _ => Some(field),
                });
                (MetadataKind::Debug(DebugNode { kind, values: values.collect::<Option<_>>()? }), flags & 1 != 0)
            }
        })
    }
}

/// Takes one attribute from the front of a group's fields.
fn attribute(fields: &mut &[u64]) -> Option<Attribute> {
    use attribute_form::*;
    let number = |fields: &mut &[u64]| fields.split_off_first().copied();
    let string = |fields: &mut &[u64]| {
        let terminated = fields.split_off(..=fields.iter().position(|&byte| byte == 0)?)?;
        Some(text(terminated.split_last()?.1))
    };
    Some(match number(fields)? as u32 {
        KEYWORD => Attribute::Keyword(AttributeKind::from_number(number(fields)?)?),
        INTEGER => Attribute::Integer(AttributeKind::from_number(number(fields)?)?, number(fields)?),
        KEY => Attribute::String(string(fields)?, String::new()),
        KEY_AND_VALUE => Attribute::String(string(fields)?, string(fields)?),
        _ => return None,
    })
}

/// `None` also while `value` lacks one of its operands.
fn constant(
    module: &Module,
    ty: Type,
    record: (u32, &[u64]),
    value: impl Fn(u64) -> Option<Value>,
) -> Option<Constant> {
    use constant_code::*;
    Some(match record {
        (NULL, _) => Constant::Null,
        (UNDEFINED, _) => Constant::Undefined,
        (INTEGER, &[field]) => Constant::Integer(decode_signed(field)),
        (FLOAT, &[bits]) => Constant::Float(bits),
        (AGGREGATE, parts) => Constant::Aggregate(parts.iter().copied().map(value).collect::<Option<_>>()?),
        (code @ (DATA | STRING | C_STRING), elements) if module.part(ty, 0).is_some() => {
            Constant::Data(elements.iter().copied().chain((code == C_STRING).then_some(0)).collect())
        }
        (BINARY, &[kind, a, b, ..]) => {
            let operation = Operation::Binary(Binary::from_number(kind)?, MathFlags::NONE);
            Constant::Expression(operation, vec![value(a)?, value(b)?])
        }
        (CAST, &[cast, _, a]) => Constant::Expression(Operation::Cast(Cast::from_number(cast)?), vec![value(a)?]),
        (code @ (GEP | IN_BOUNDS_GEP), [_, typed @ ..]) => {
            let operands: Vec<_> =
                typed.as_chunks().0.iter().map(|&[_, number]| value(number)).collect::<Option<_>>()?;
            let TypeKind::Pointer(..) = module.kind(module.type_of(*operands.first()?)) else { return None };
            let bounds = if code == GEP { Bounds::Unknown } else { Bounds::InBounds };
            Constant::Expression(Operation::GetElementPtr(bounds), operands)
        }
        _ => return None,
    })
}
