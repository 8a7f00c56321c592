//! Prints a function's body. Its unnamed arguments, blocks and results share one run of numbers.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::instruction::code;
use super::{Needed, Numbers, Printed, Printer};
use crate::bitcode::{Block, Metadata, Record, Type, TypeId, VALUE_SYMBOL, Value, block, symbols};

const BLOCK_SYMBOL: u64 = 2;

const BLOCK_COUNT: u64 = 1;
const SAME_LOCATION: u64 = 33;
const LOCATION: u64 = 35;

fn records(body: &Block, kind: u64) -> Vec<Record> {
    body.blocks.iter().filter(|inner| inner.id == kind).flat_map(|inner| inner.records.clone()).collect()
}

fn is_instruction(record: &&Record) -> bool {
    !matches!(record.0, BLOCK_COUNT | SAME_LOCATION | LOCATION)
}

fn ends_block(record: &Record) -> bool {
    matches!(record.0, code::RETURN | code::BRANCH | code::SWITCH | code::UNREACHABLE)
}

impl Printer<'_> {
    /// Names all that a function defines, since an instruction may use a value or a block that comes later.
    pub(super) fn enter(&mut self, parameters: &[TypeId], body: Option<&Block>) -> Printed {
        self.value_names.truncate(self.module.values.len());
        let Some(body) = body else { return Ok(()) };
        let constants = Value::constants(records(body, block::CONSTANTS));
        self.locals = parameters.iter().map(|&ty| Value::Local(ty)).chain(constants).collect();
        self.local_metadata = records(body, block::METADATA).into_iter().map(Metadata::new).collect();

        let table = records(body, block::SYMBOLS);
        let [values, blocks] =
            [VALUE_SYMBOL, BLOCK_SYMBOL].map(|kind| symbols(&table, kind).collect::<FxHashMap<_, _>>());
        let (mut names, mut numbers) = (std::mem::take(&mut self.value_names), Numbers::default());
        let name_next = |names: &mut Vec<String>, numbers: &mut Numbers| {
            names.push(format!("%{}", numbers.or(values.get(&(names.len() as u64)))));
        };
        parameters.iter().for_each(|_| name_next(&mut names, &mut numbers));
        names.resize(self.module.values.len() + self.locals.len(), String::new());
        self.block_names = vec![numbers.or(blocks.get(&0))];
        for record in body.records.iter().filter(is_instruction) {
            if ends_block(record) {
                self.block_names.push(numbers.or(blocks.get(&(self.block_names.len() as u64))));
            } else if self.has_result(record)? {
                name_next(&mut names, &mut numbers);
            }
        }
        self.value_names = names;
        Ok(())
    }

    fn has_result(&self, (code, fields): &Record) -> Printed<bool> {
        Ok(match *code {
            code::CALL => *self.module.ty(self.signature(*fields.get(2).needed()?)?.0) != Type::Void,
            code::STORE | code::FENCE => false,
            _ => true,
        })
    }

    pub(super) fn body(&mut self, out: &mut dyn Write, body: &Block) -> Printed {
        let mut attachments = FxHashMap::<u64, Vec<[u64; 2]>>::default();
        // A record of even length is the function's own, and has no instruction before its pairs.
        for (_, fields) in records(body, block::ATTACHMENTS).iter().filter(|record| record.1.len() % 2 == 1) {
            attachments.entry(fields[0]).or_default().extend(fields[1..].as_chunks::<2>().0);
        }
        write!(out, " {{")?;
        let (mut count, mut blocks, mut starts_block, mut location) = (0, 0, true, &[][..]);
        for record in &body.records {
            match record {
                (BLOCK_COUNT, _) => {}
                (SAME_LOCATION, _) => self.location(out, location)?,
                (LOCATION, fields) => {
                    location = fields;
                    self.location(out, location)?;
                }
                _ => {
                    if std::mem::replace(&mut starts_block, ends_block(record)) {
                        self.label(out, blocks)?;
                        blocks += 1;
                    }
                    self.line(out, record)?;
                    self.attachments(out, attachments.remove(&count).unwrap_or_default())?;
                    count += 1;
                }
            }
        }
        write!(out, "\n}}")
    }

    fn label(&self, out: &mut dyn Write, index: usize) -> Printed {
        let own = &self.block_names[index];
        match (index, own.starts_with(|first: char| first.is_ascii_digit())) {
            (0, true) => Ok(()),
            (0, false) => write!(out, "\n{own}:"),
            (_, true) => write!(out, "\n\n; <label>:{own}"),
            (_, false) => write!(out, "\n\n{own}:"),
        }
    }

    fn line(&mut self, out: &mut dyn Write, record: &Record) -> Printed {
        let id = self.module.values.len() + self.locals.len();
        write!(out, "\n  ")?;
        if !ends_block(record) && self.has_result(record)? {
            write!(out, "{} = ", self.value_names.get(id).needed()?)?;
        }
        let result = self.instruction(out, record, id as u64)?;
        self.locals.extend(result.map(Value::Local));
        Ok(())
    }

    fn attachments(&mut self, out: &mut dyn Write, mut pairs: Vec<[u64; 2]>) -> Printed {
        pairs.sort_unstable();
        for [kind, index] in pairs {
            let reference = index.wrapping_add(1);
            self.nodes.number(self.module, reference);
            write!(out, ", !{} {}", self.module.attachment_names.get(&kind).needed()?, self.metadata(reference))?;
        }
        Ok(())
    }

    fn location(&mut self, out: &mut dyn Write, fields: &[u64]) -> Printed {
        let &[line, column, scope, inlined_at] = fields else { return Err(fmt::Error) };
        [scope, inlined_at].into_iter().for_each(|node| self.nodes.number(self.module, node));
        write!(out, ", !dbg !DILocation(line: {line}, column: {column}, scope: {}", self.metadata(scope))?;
        if inlined_at != 0 {
            write!(out, ", inlinedAt: {}", self.metadata(inlined_at))?;
        }
        write!(out, ")")
    }
}
