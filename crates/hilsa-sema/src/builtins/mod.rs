//! Intrinsics and the methods of objects.
//!
//! A built-in is one row of a static table: its name, its signature, where it may be called, and what it becomes in
//! the IR. The rows are grouped by subject, beside the functions that expand them. [`Resolver`] matches a
//! call to a row and deduces its types; [`Emitter`] builds the call's IR.
//!
//! The reference is <https://learn.microsoft.com/en-us/windows/win32/direct3dhlsl/dx-graphics-hlsl-intrinsic-functions>.

mod atomics;
mod barriers;
mod bits;
mod buffers;
mod call;
mod constants;
mod cpu;
mod display;
mod emit;
mod hits;
mod linear;
mod mathematics;
mod pipeline;
mod rays;
mod receivers;
mod resolve;
mod row;
mod signature;
mod tessellation;
mod texels;
mod textures;
mod values;
mod vulkan;
mod waves;

pub use constants::{constant, constant_names};
pub use display::{NOTATION, Prototype};
pub use emit::Emitter;
pub use rays::TRACING;
pub use resolve::{Mismatch, Parameter, ResolvedCall, Resolver};
pub use row::{Builtin, Special};
pub use signature::{ArgumentType, Passing};
pub use texels::{Subscript, SubscriptKind, subscript, texel_type};

/// Where a name is looked up. `namespace hlsl` holds the same as the global one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Global,
    Vulkan,
    Dx,
    /// The static methods of `dx::HitObject`.
    HitObject,
    /// What only the CPU has. A name is looked for here last, so that a program may define it.
    Cpu,
}

/// The rows on one subject, which are also a section of `docs/intrinsics.md`. A function's overloads must be adjacent.
#[derive(Clone, Copy, Debug)]
pub struct Chapter {
    pub title: &'static str,
    pub rows: &'static [Builtin],
    help: &'static str,
}

const fn chapter(title: &'static str, row::Rows(rows, help): row::Rows) -> Chapter {
    Chapter { title, rows, help }
}

impl Builtin {
    /// A sentence on what it does, as Markdown. A row that has none is an overload of the one before it.
    pub fn help(&self) -> &'static str {
        let find = |chapter: &Chapter| {
            let lines = chapter.help.lines().take(chapter.rows.element_offset(self)? + 1);
            lines.filter(|line| !line.is_empty()).last()
        };
        chapters().find_map(find).unwrap_or_default().trim_start()
    }
}

static FUNCTIONS: [Chapter; 9] = [
    chapter("Mathematics", mathematics::FUNCTIONS),
    chapter("Vectors and matrices", linear::FUNCTIONS),
    chapter("Bits and packing", bits::FUNCTIONS),
    chapter("The pipeline", pipeline::FUNCTIONS),
    chapter("Waves and quads", waves::FUNCTIONS),
    chapter("Atomics", atomics::FUNCTIONS),
    chapter("Barriers", barriers::FUNCTIONS),
    chapter("Ray tracing", rays::FUNCTIONS),
    chapter("Tessellation", tessellation::FUNCTIONS),
];

static VULKAN_FUNCTIONS: [Chapter; 1] = [chapter("Namespace vk", vulkan::FUNCTIONS)];

static DX_FUNCTIONS: [Chapter; 1] = [chapter("Namespace dx", hits::FUNCTIONS)];

static HIT_FUNCTIONS: [Chapter; 1] = [chapter("Static methods of dx::HitObject", hits::STATIC_METHODS)];

static CPU_FUNCTIONS: [Chapter; 1] = [chapter("Only on the CPU", cpu::FUNCTIONS)];

static METHODS: [Chapter; 6] = [
    chapter("Methods of textures", textures::METHODS),
    chapter("Methods of buffers", buffers::METHODS),
    chapter("Atomic methods of raw buffers", atomics::METHODS),
    chapter("Methods of ray queries", rays::METHODS),
    chapter("Methods of hit objects", hits::METHODS),
    chapter("Methods of streams", pipeline::METHODS),
];

/// The whole table, from which `docs/intrinsics.md` is generated.
pub fn chapters() -> impl Iterator<Item = &'static Chapter> {
    FUNCTIONS
        .iter()
        .chain(&VULKAN_FUNCTIONS)
        .chain(&DX_FUNCTIONS)
        .chain(&HIT_FUNCTIONS)
        .chain(&CPU_FUNCTIONS)
        .chain(&METHODS)
}

/// The rows of one function.
#[derive(Clone, Copy, Debug)]
pub struct Overloads(pub &'static [Builtin]);

fn functions(namespace: Namespace) -> &'static [Chapter] {
    match namespace {
        Namespace::Global => &FUNCTIONS,
        Namespace::Vulkan => &VULKAN_FUNCTIONS,
        Namespace::Dx => &DX_FUNCTIONS,
        Namespace::HitObject => &HIT_FUNCTIONS,
        Namespace::Cpu => &CPU_FUNCTIONS,
    }
}

/// The methods that an object has.
pub fn methods_of(object: crate::types::Object) -> impl Iterator<Item = &'static Builtin> {
    methods().filter(move |row| row.receiver.accepts(object))
}

fn methods() -> impl Iterator<Item = &'static Builtin> + Clone {
    METHODS.iter().flat_map(|chapter| chapter.rows)
}

const FILTER_SIZE: usize = 2048;

/// A hash of a name's length and of its first and last bytes.
const fn filter_index(name: &str) -> usize {
    let [first, .., last] = *name.as_bytes() else { return 0 };
    (name.len() * 193 + first as usize * 29 + last as usize) % FILTER_SIZE
}

/// A Bloom filter of the intrinsics' names. Most calls are of the user's functions, and it spares those a search through
/// every row.
static MAY_BE_FUNCTION: [bool; FILTER_SIZE] = {
    let (mut table, mut chapters) = ([false; FILTER_SIZE], FUNCTIONS.as_slice());
    while let [chapter, later @ ..] = chapters {
        let mut rows = chapter.rows;
        while let [row, later @ ..] = rows {
            table[filter_index(row.name)] = true;
            rows = later;
        }
        chapters = later;
    }
    table
};

pub fn find_function(name: &str, namespace: Namespace) -> Option<Overloads> {
    if namespace == Namespace::Global && !MAY_BE_FUNCTION[filter_index(name)] {
        return None;
    }
    functions(namespace).iter().find_map(|chapter| {
        let rows = &chapter.rows[chapter.rows.iter().position(|row| row.name == name)?..];
        Some(Overloads(&rows[..rows.iter().take_while(|row| row.name == name).count()]))
    })
}

/// For suggesting the nearest to an unknown name.
pub fn function_names(namespace: Namespace) -> impl Iterator<Item = &'static str> {
    functions(namespace).iter().flat_map(|chapter| chapter.rows).map(|row| row.name)
}
