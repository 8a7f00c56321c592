//! The register program: what [`translate`](crate::translate) makes, and the [`machine`](crate::machine) runs.
//!
//! Calls are inlined, and every value is cut into words of 32 bits. A 64-bit number is two words, the low one first; a
//! narrower one has zeros above it. Private variables are registers too, so only groupshared memory and resources are
//! memory. No instruction's output is one of its inputs, but for those that only move a word.

use cranelift_entity::{PrimaryMap, entity_impl};
use hilsa_base::Span;
use hilsa_ir::interface::SystemValue;
use hilsa_ir::{Atomic, GlobalId, Lod, Op, ResourceShape, ResourceType, Scalar, ScopeId, Type, VariableId};
use smallvec::SmallVec;

use crate::kernels::{Arithmetic, Kernel};
use crate::registers::{Register, Word};

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(SiteId, BindingId, OriginId, TableId);

pub type Words = SmallVec<[Register; 4]>;

/// How many registers a scalar takes.
pub fn words(scalar: Scalar) -> usize {
    scalar.bytes().div_ceil(4) as usize
}

#[derive(Default)]
pub struct Program {
    pub is_pixel_shader: bool,
    pub threads: [u32; 3],
    /// Of the entry point.
    pub span: Span,
    pub code: Vec<Instruction>,
    pub registers: usize,
    /// The registers that are never written.
    pub constants: Vec<(Register, Word)>,
    /// What a group's shared memory holds at first.
    pub shared: Vec<Word>,
    pub shared_variables: Vec<SharedVariable>,
    pub sites: PrimaryMap<SiteId, Site>,
    pub origins: PrimaryMap<OriginId, Origin>,
    pub tables: PrimaryMap<TableId, Table>,
    /// Indexed by [`Action::Statement`].
    pub statements: Vec<Span>,
    pub traits: Traits,
    /// Where a debugger finds the source's variables.
    pub bindings: PrimaryMap<BindingId, Binding>,
    pub statics: Vec<BindingId>,
}

/// What the code does that decides how it may be run.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// It can tell which threads share a wave.
    pub knows_waves: bool,
    pub has_quads: bool,
    pub waves_include_helpers: bool,
    /// One group may wait for another, so they must run one after another.
    pub is_ordered: bool,
    pub prints: bool,
    /// As on Direct3D, arithmetic on `float`s takes subnormals for zeros, and gives none.
    pub flushes: bool,
    /// It pauses at each statement.
    pub is_debugged: bool,
    pub has_16_bit_accesses: bool,
}

/// A place in the source, in one inlined copy of its function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub scope: ScopeId,
    pub caller: Option<SiteId>,
    /// The latest of the variables that have been declared.
    pub binding: Option<BindingId>,
}

/// What makes undefined values.
pub enum Origin {
    /// A variable, unless it has no name.
    Variable {
        name: Option<String>,
        span: Span,
    },
    InactiveLane(SiteId),
    Derivative(SiteId),
}

impl OriginId {
    const LANE_BITS: u32 = crate::lanes::MOST_LANES.ilog2();

    pub fn in_lane(self, lane: usize) -> u32 {
        self.0 << Self::LANE_BITS | lane as u32
    }

    pub fn and_lane(origin: u32) -> (OriginId, usize) {
        (OriginId(origin >> Self::LANE_BITS), origin as usize % crate::lanes::MOST_LANES)
    }
}

/// An array of descriptors. A handle is a word that holds a table's id, and an index in it.
#[derive(PartialEq, Eq)]
pub struct Table {
    pub name: String,
    pub source: TableSource,
    /// What the shader takes its descriptors to be.
    pub shape: Option<ResourceShape>,
    /// The bytes of an element, if they are structured buffers.
    pub stride: Option<u32>,
    pub is_array: bool,
    pub is_coherent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TableSource {
    /// What a handle names before it is assigned.
    Nothing,
    Global(GlobalId),
    ResourceHeap,
    SamplerHeap,
    Targets,
}

impl TableId {
    const INDEX_BITS: u32 = 20;
    pub const LIMIT: u64 = 1 << (32 - Self::INDEX_BITS);
    /// Any greater index is clamped to this one, which no descriptor has.
    pub const LAST_INDEX: u32 = (1 << Self::INDEX_BITS) - 1;

    pub fn handle(self, index: u32) -> u32 {
        self.0 << Self::INDEX_BITS | index.min(Self::LAST_INDEX)
    }

    pub fn and_index(handle: u32) -> (TableId, u32) {
        (TableId(handle >> Self::INDEX_BITS), handle & Self::LAST_INDEX)
    }
}

pub struct SharedVariable {
    pub name: String,
    pub first: u32,
    /// The words of an element, for each level of array.
    pub strides: Vec<u32>,
}

impl SharedVariable {
    /// The element in which a word of the group's memory lies.
    pub fn describe(&self, word: u32) -> String {
        let mut rest = word - self.first;
        let index = |&stride: &u32| {
            let index = rest / stride;
            rest %= stride;
            format!("[{index}]")
        };
        format!("{}{}", self.name, self.strides.iter().map(index).collect::<String>())
    }
}

pub struct Binding {
    pub variable: VariableId,
    pub home: Home,
    pub previous: Option<BindingId>,
}

/// An `offset` holds a number of words, which is added to `first`.
#[derive(Clone)]
pub enum Home {
    Value(Words),
    Private {
        first: Register,
        offset: Register,
    },
    Shared {
        first: u32,
        offset: Register,
    },
    /// In a resource, or nowhere.
    Elsewhere,
}

pub struct Instruction {
    pub action: Action,
    pub outputs: Words,
    pub inputs: Words,
    pub site: SiteId,
}

/// A variant's comment names its inputs. `next` is where to go on if no lane is active.
pub enum Action {
    /// Begins a region. If it has arms, every lane waits for one.
    Open {
        has_arms: bool,
    },
    /// `(condition, unless it is the last)`: takes the waiting lanes for which that holds.
    Arm {
        next: u32,
    },
    /// Leaves the region that has so many around it.
    Exit {
        depth: u32,
    },
    Repeat {
        top: u32,
    },
    /// Takes the lanes that have left the region.
    End {
        next: u32,
    },
    /// Begins the outermost of a nest of loops, whose steps are counted together.
    ResetSteps,
    Statement(u32),

    Kernel {
        kernel: Kernel,
        arithmetic: Arithmetic,
        is_revised: bool,
    },
    /// `(float)`: zero with its sign, if it is subnormal.
    Flush,
    Evaluate(Arithmetic),
    /// `(condition, if true, if false)`.
    Select,
    /// `(word)`: the lanes that are not active have no more use for the output.
    Copy,
    /// `(word)`: the lanes that are not active keep their values.
    Assign,
    /// A component of one of a compute shader's ids. A pixel's `SV_DispatchThreadID` is its place on the screen.
    Input(SystemValue, usize),

    /// `(first, offset)`: the register that lies so far after the first.
    LoadIndexed,
    /// `(offset, word)`: likewise, to the register so far after the output.
    StoreIndexed,
    /// `(handle, offset)`.
    Load(Access),
    /// `(handle, offset, word)`.
    Store(Access),
    /// `(handle, offset, value…, expected…)`.
    Atomic(Access, Update),
    /// `(handle)`.
    Count(i8),
    Barrier(Fence),
    /// `(handle, level)`.
    Measure(Measure),
    /// `(handle, x, y, z, mip)`: the offset of the texel.
    Locate,
    /// `(handle, offset)`: one component of a texel. The access's own offset counts components.
    Fetch(Access, Scalar),
    /// `(handle, offset, texel…)`.
    StoreTexel(Scalar),
    /// `(texture, sampler, coordinate × 4, offset × 3, reference, level, gradients × 6, clamp)`.
    Sample(Sampling),

    /// The operation's operands, of which the first is a scalar of this type.
    Wave(Op, Scalar),
    /// `(value…, lane)`: a lane of the wave, or of the quad.
    ReadLane {
        within_quad: bool,
        origin: OriginId,
    },
    /// `(word)`: for each lane of a quad, the lane that the pattern names.
    Permute {
        pattern: [u8; 4],
        origin: OriginId,
    },
    /// `(condition)`.
    Discard,
    IsHelper,

    /// `(index)`.
    CheckIndex {
        length: u32,
        is_signed: bool,
    },
    /// `(index)`.
    CheckUniform(TableId),
    /// `(whether the lane has returned from here, the words of an output…)`.
    CheckOutput,
    /// `(result…, operands…)`, of these types.
    TrapNan(Box<[Type]>),
    /// `(condition, values…)`, of these types.
    Assert(Box<[Type]>),
    /// `(arguments…)`, of these types.
    Print(Box<(String, Box<[Type]>)>),
}

/// An access to memory, at a constant offset past that of its input.
#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub offset: u32,
    pub bytes: u8,
    pub kind: Kind,
}

/// How an access may race with others.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    None,
    Read,
    /// An atomic that changed nothing. HLSL has no atomic load, so also the read with which a retry loop begins.
    Peek,
    /// A store of the value that was there.
    Rewrite,
    Write,
    Atomic,
    /// An atomic whose result is not used, so that its thread neither waits for it nor learns of any other.
    Tally,
}

/// What a barrier does.
#[derive(Clone, Copy)]
pub struct Fence {
    /// Whether it covers groupshared memory, and device memory.
    pub covers: [bool; 2],
    pub waits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// With the index of its variable. Offsets count words, and there is no handle.
    Shared(u32),
    ReadOnly,
    Writable,
}

impl Space {
    pub fn of(resource: ResourceType) -> Space {
        if resource.kind.is_writable() { Space::Writable } else { Space::ReadOnly }
    }
}

#[derive(Clone, Copy)]
pub struct Update {
    /// With none, it compares and exchanges.
    pub operation: Option<Atomic>,
    pub scalar: Scalar,
}

#[derive(Clone, Copy)]
pub enum Measure {
    /// Of a buffer, with this stride.
    Elements(u32),
    Extents,
    Mips,
}

#[derive(Clone, Copy)]
pub struct Sampling {
    pub kind: SamplingKind,
    pub scalar: Scalar,
    pub compares: bool,
    pub clamps: bool,
}

#[derive(Clone, Copy)]
pub enum SamplingKind {
    Filter(Lod),
    Gather(u8),
    GatherRaw,
    Lod { is_clamped: bool },
}

impl Action {
    /// Whether it does nothing but write its outputs.
    pub fn is_removable(&self) -> bool {
        use Action::*;
        match self {
            Kernel { .. }
            | Flush
            | Evaluate(_)
            | Select
            | Copy
            | Assign
            | Input(..)
            | LoadIndexed
            | Load(_)
            | Measure(_) => true,
            Fetch(..) | Locate | Sample(_) | Wave(..) | ReadLane { .. } | Permute { .. } | IsHelper => true,
            Open { .. } | Arm { .. } | Exit { .. } | Repeat { .. } | End { .. } | ResetSteps | Statement(_) => false,
            StoreIndexed | Store(_) | Atomic(..) | Count(_) | Barrier(_) | StoreTexel(_) | Discard => false,
            CheckIndex { .. } | CheckUniform(_) | CheckOutput | TrapNan(_) | Assert(_) | Print(_) => false,
        }
    }
}

impl Program {
    /// A site, and then the calls that lead to it.
    pub fn stack(&self, site: SiteId) -> impl Iterator<Item = &Site> {
        std::iter::successors(Some(&self.sites[site]), |site| Some(&self.sites[site.caller?]))
    }
}
