//! One buffer of each kind, and the methods and atomic operations that reach them.

use std::rc::Rc;

use super::places::{Access, Place, Variable, store};
use super::statements::{Statement, effect, written};
use super::types::CONSTANT_STRUCTS;
use super::{Generator, Node, Values, mentions};
use crate::generated::join;
use crate::generated::layout::{Layout, Rule, Scheme, Type, widened};
use crate::generated::scalar::{FLOAT, INT, Scalar, Shape, UINT};

/// The words in each buffer of them.
const WORDS: usize = 8;

pub struct Buffer {
    declaration: String,
    /// Such as `u3`.
    register: &'static str,
    variable: Variable,
}

/// The translator cannot run a tbuffer.
const TBUFFER: &str =
    "#ifdef __spirv__\ntbuffer Table : @ { int4 $[2]; }\n#else\nStructuredBuffer<int4> $ : @;\n#endif";

impl Generator {
    pub(super) fn buffers(&mut self) -> Vec<Buffer> {
        use Access::{Hidden, Read, ReadElements};
        let structs = self.structs.clone();
        let [input, data, logged, records] = [(); 4].map(|()| self.pick(&structs));
        let [constants, scene] = [(); 2].map(|()| self.pick(&structs[..CONSTANT_STRUCTS]));
        let writable = if self.lanes == 1 { Access::WriteElements } else { ReadElements };
        let (word, ints, floats) =
            (self.word(), Type::Numeric(INT, Shape::Vector(4)), Type::Numeric(FLOAT, Shape::Vector(4)));
        // `$` is the name, `@` the register and `%` the element.
        let rows = [
            ("cbuffer Block : @ { % $[2]; }", "Constants", "b0", ints.clone(), Some(2), Read),
            ("StructuredBuffer<%> $ : @;", "In", "t1", input, Some(2), ReadElements),
            ("Buffer<%> $ : @;", "Texels", "t2", floats.clone(), Some(3), ReadElements),
            ("RWStructuredBuffer<%> $ : @;", "Data", "u3", data, Some(2), writable),
            ("RWByteAddressBuffer $ : @;", "Raw", "u4", word.clone(), Some(WORDS), Hidden),
            ("ConstantBuffer<%> $ : @;", "Settings", "b6", constants, None, Read),
            ("ByteAddressBuffer $ : @;", "Bytes", "t7", word.clone(), Some(WORDS), Hidden),
            ("RWBuffer<%> $ : @;", "Colors", "u8", floats, Some(2), writable),
            ("RWByteAddressBuffer $ : @;", "Records", "u12", records, Some(2), Hidden),
            ("cbuffer Frame : @ { % $[2]; }", "Scene", "b13", scene, Some(2), Read),
            (TBUFFER, "Rows", "t9", ints, Some(2), ReadElements),
            ("[[vk::counter_binding(26)]] AppendStructuredBuffer<%> $ : @;", "Log", "u10", logged, None, Hidden),
            (
                "[[vk::counter_binding(27)]] ConsumeStructuredBuffer<%> $ : @;",
                "Queue",
                "u11",
                word,
                Some(WORDS),
                Hidden,
            ),
        ];
        let buffer = |(text, name, register, element, length, access): (&str, _, _, Type, Option<usize>, _)| {
            let text = text.replace('$', name).replace('%', &element.declare(""));
            let ty = length.map_or(element.clone(), |length| Type::Array(Rc::new(element), length));
            let declaration = text.replace('@', &format!("register({register})"));
            Buffer { declaration, register, variable: self.filled(name, ty, access) }
        };
        let buffers = rows.map(buffer).into();
        let left = self.declare("left", self.word(), Hidden).addresses().start;
        self.memory[left] = WORDS as i128;
        buffers
    }

    /// Declares the buffers that `code` uses, with what they hold before it runs and after.
    pub(super) fn declare_buffers(&self, buffers: &[Buffer], scheme: Scheme, code: &str, after: &[i128]) -> String {
        let mut text = String::new();
        for Buffer { declaration, register, variable } in
            buffers.iter().filter(|buffer| mentions(code, &buffer.variable.name))
        {
            let (mut ty, mut before, mut left) =
                (variable.ty.clone(), &self.memory[variable.addresses()], &after[variable.addresses()]);
            text += &format!("{declaration}\n");
            let mut log;
            match variable.name.as_str() {
                "Texels" | "Colors" => text += &format!("//@ bind {register} texels\n"),
                "Queue" => {
                    let count = after[self.address("left")];
                    text +=
                        &format!("static uint left = {WORDS}; //@ in u27 uint: {WORDS} //@ out u27 uint: {count}\n");
                }
                "Log" => {
                    // One element more than is appended, which must stay zero.
                    log = after[self.memory.len()..].to_vec();
                    let count = log.len() / before.len();
                    log.resize(log.len() + before.len(), 0);
                    (ty, before, left) = (Type::Array(Rc::new(ty), count + 1), &[], &log);
                    text += &format!("//@ out u26 uint: {count}\n");
                }
                _ => {}
            }
            let rule = match variable.name.as_str() {
                "Records" => Rule::Packed,
                _ if register.starts_with('b') => scheme.constant,
                _ => scheme.structured,
            };
            let layout = ty.layout(rule, scheme.target);
            text += &contents("in", register, &layout, before);
            if register.starts_with('u') {
                text += &contents("out", register, &layout, left);
            }
        }
        text
    }

    fn word(&self) -> Type {
        Type::Numeric(UINT, Shape::Scalar)
    }

    fn address(&self, name: &str) -> usize {
        self.global_named(name).addresses().start
    }

    /// A scalar or vector of 32-bit integers.
    pub(super) fn raw_load(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let name = self.pick(&["Raw", "Raw", "Bytes"]);
        let (word, start) = (self.index(WORDS + 1 - shape.size(), depth), self.address(name));
        let suffix = if scalar == UINT { width(shape) } else { format!("<{}>", shape.type_name(scalar)) };
        // The product loses the high bits.
        let high = if self.one_in(8) {
            format!("({} << 30) + ", self.numeric(UINT, Shape::Scalar, 0).text)
        } else {
            String::new()
        };
        Node::new(format!("{name}.Load{suffix}(({high}{}) * 4)", word.text), move |memory| {
            let address = start + word.run(memory);
            memory[address..][..shape.size()].iter().map(|&word| scalar.wrap(word)).collect()
        })
    }

    /// A number below `bound` that no compiler can know.
    pub(super) fn loaded(&mut self, bound: usize) -> Node<usize> {
        let word = self.raw_load(UINT, Shape::Scalar, 0);
        Node::new(format!("{} % {bound}", word.text), move |memory| word.run(memory)[0] as usize % bound)
    }

    /// A struct in a raw buffer, with the text that loads it.
    pub(super) fn record(&mut self, depth: u32) -> Place {
        let (records, index) = (self.global_named("Records").place(), self.index(2, depth));
        let ty = records.ty.innermost().clone();
        let text = format!("Records.Load<{name}>({} * sizeof({name}))", index.text, name = ty.declare(""));
        let mut place = records.element(index, ty);
        place.node.text = text;
        place
    }

    fn record_store(&mut self) -> Statement {
        let target = self.record(1);
        let value = self.expression(&target.ty, 1);
        let call = target.node.text.replacen("Load", "Store", 1);
        written(format!("{}, {})", &call[..call.len() - 1], value.text), target, value)
    }

    pub(super) fn buffer_statement(&mut self) -> Statement {
        match self.below(9) {
            8 => self.record_store(),
            0..=2 => self.raw_store(),
            3..=5 => self.atomic(),
            6 => self.append(),
            _ => self.consume(),
        }
    }

    fn raw_store(&mut self) -> Statement {
        let shape = if self.one_in(2) { Shape::Scalar } else { Shape::Vector(2 + self.below(3)) };
        let (word, value) = (self.index(WORDS + 1 - shape.size(), 2), self.numeric(UINT, shape, 2));
        let raw = self.address("Raw");
        effect(format!("Raw.Store{}({} * 4, {})", width(shape), word.text, value.text), move |memory| {
            let (address, values) = (raw + word.run(memory), value.run(memory));
            store(memory, address.., values);
        })
    }

    /// On the raw buffer or on groupshared memory. Some observe the value before.
    fn atomic(&mut self) -> Statement {
        type Update = (&'static str, fn(i128, i128) -> i128);
        const UPDATES: [Update; 4] = [
            ("Add", |old, new| old + new),
            ("Max", i128::max),
            ("Xor", |old, new| old ^ new),
            ("Exchange", |_, new| new),
        ];
        let ((method, meaning), name) = (self.pick(&UPDATES), self.pick(&["Raw", "tallies"]));
        let words = self.global_named(name).addresses();
        let (word, value) = (self.index(words.len(), 2), self.numeric(UINT, Shape::Scalar, 2));
        let call = match name {
            "Raw" => format!("Raw.Interlocked{method}({} * 4, {}", word.text, value.text),
            _ => format!("Interlocked{method}({name}[{}], {}", word.text, value.text),
        };
        let (is_observed, observe) = (self.one_in(2) || method == "Exchange", self.observer());
        let text =
            if is_observed { format!("{{ uint old; {call}, old); observe(old); }}") } else { format!("{call})") };
        effect(text, move |memory| {
            let (address, value) = (words.start + word.run(memory), value.run(memory)[0]);
            let old = memory[address];
            memory[address] = UINT.wrap(meaning(old, value));
            if is_observed {
                observe(memory, old);
            }
        })
    }

    /// What is appended goes on the end of memory.
    fn append(&mut self) -> Statement {
        let element = self.expression(&self.global_named("Log").ty.clone(), 2);
        effect(format!("Log.Append({})", element.text), move |memory| {
            let values = element.run(memory);
            memory.extend(values);
        })
    }

    fn consume(&mut self) -> Statement {
        let (queue, left, observe) = (self.address("Queue"), self.address("left"), self.observer());
        effect("if (left > 0) { left--; observe(Queue.Consume()); }".to_owned(), move |memory| {
            if memory[left] > 0 {
                memory[left] -= 1;
                let value = memory[queue + memory[left] as usize];
                observe(memory, value);
            }
        })
    }
}

/// What follows `Load` or `Store` in the name of a method.
fn width(shape: Shape) -> String {
    if shape == Shape::Scalar { String::new() } else { shape.size().to_string() }
}

/// The `in` or `out` comments of a buffer. Its padding is zero.
fn contents(direction: &str, register: &str, layout: &Layout, values: &[i128]) -> String {
    let mut words = vec![(UINT, 0); layout.stride() / 4];
    for (leaf, &value) in layout.leaves.iter().zip(values) {
        let word = &mut words[leaf.offset / 4];
        *word = match leaf.scalar {
            scalar if scalar == widened(scalar) => (scalar, value),
            bit_field => (UINT, word.1 | (value & ((1 << bit_field.bits) - 1)) << leaf.shift),
        };
    }
    let comment = |run: &[(Scalar, i128)]| {
        format!("//@ {direction} {register} {}: {}", run[0].0.directive(), join(run.iter().map(|word| word.1), " "))
    };
    join(words.chunk_by(|left, right| left.0 == right.0).map(comment), " ") + "\n"
}
