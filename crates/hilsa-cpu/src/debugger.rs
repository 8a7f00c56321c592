//! What a debugger sees of a machine that has paused.

use hilsa_base::Span;
use hilsa_ir::debug::Scope;
use hilsa_ir::{GlobalId, Module, Scalar, ScopeId, Type, Types, VariableId};

use crate::machine::{Machine, Stop};
use crate::memory::Buffer;
use crate::program::{Binding, BindingId, Home, Site, SiteId, TableId, TableSource, words};
use crate::registers::{Datum, Word};
use crate::{Fault, Thread};

/// A group, or a tile of pixels, that is about to run a statement or has met a fault. Its threads are known by lane.
pub struct Pause<'p, 'a> {
    pub(crate) module: &'p Module,
    pub(crate) machine: &'p mut Machine<'a>,
    pub(crate) memory: &'p [Buffer<'a>],
    pub(crate) stop: Option<&'p Stop>,
}

pub struct Frame {
    pub function: String,
    pub span: Span,
    /// Those in scope, in the order of their declarations.
    pub variables: Vec<Variable>,
}

pub struct Variable {
    /// Its name and declared type are in the module's debug information.
    pub id: VariableId,
    /// The bits of each leaf of its type, with matrices by rows. `None` for a handle, and for what is wholly undefined.
    pub scalars: Vec<Option<u64>>,
    /// Of a handle: its resource, and the index in that array.
    pub resource: Option<(GlobalId, u32)>,
}

impl Pause<'_, '_> {
    pub fn module(&self) -> &Module {
        self.module
    }

    /// With the lane that met it.
    pub fn fault(&self) -> Option<(&Fault, usize)> {
        self.stop.map(|stop| (&stop.fault, stop.lane))
    }

    /// Where the active lanes are.
    pub fn span(&self) -> Span {
        self.machine.setting.program.sites[self.machine.site()].span
    }

    /// How many frames the active lanes have.
    pub fn depth(&self) -> usize {
        self.machine.setting.program.stack(self.machine.site()).count()
    }

    /// How many groups have run before this one.
    pub fn group(&self) -> u32 {
        self.machine.batch
    }

    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        self.machine.all.lanes()
    }

    pub fn is_active(&self, lane: usize) -> bool {
        self.machine.active.contains(lane)
    }

    pub fn thread(&self, lane: usize) -> Thread {
        self.machine.thread(lane)
    }

    /// All that the run has printed so far.
    pub fn printed(&self) -> &[String] {
        &self.machine.printed
    }

    /// One of [`Resources::buffers`](crate::Resources::buffers), as it is now.
    pub fn buffer(&self, index: usize) -> Vec<u8> {
        self.memory[index].with(&self.machine.drafts[index])
    }

    /// From the innermost frame. A lane that waits is at the statement whose end, or next arm, it waits for.
    pub fn stack(&self, lane: usize) -> Vec<Frame> {
        let frame = |site: &Site| {
            let function = self.scopes(site.scope).find_map(|scope| match &self.module.context.debug.scopes[scope] {
                Scope::Function { name, .. } => Some(name.clone()),
                _ => None,
            });
            let mut variables: Vec<_> = self.visible(site).map(|binding| self.variable(binding, lane)).collect();
            variables.reverse();
            Some(Frame { function: function?, span: site.span, variables })
        };
        self.sites(lane).filter_map(frame).collect()
    }

    /// The static and groupshared variables.
    pub fn statics(&self, lane: usize) -> Vec<Variable> {
        self.static_bindings().map(|binding| self.variable(self.binding(binding), lane)).collect()
    }

    /// Sets the leaves of a variable that a lane can see, but for those that are `None`. Says whether it could: one that
    /// the source never assigns has no memory.
    pub fn write(&mut self, lane: usize, id: VariableId, scalars: &[Option<u64>]) -> bool {
        let locals = self.sites(lane).flat_map(|site| self.visible(site));
        let found = locals.chain(self.static_bindings().map(|it| self.binding(it))).find(|it| it.variable == id);
        let Some(home) = found.map(|binding| binding.home.clone()) else { return false };
        let mut position = 0;
        for (scalar, bits) in self.leaves(id).into_iter().zip(scalars) {
            let count = scalar.map_or(1, words);
            for (index, word) in
                bits.iter().flat_map(|&bits| (0..count).map(move |it| (it, Datum::from(bits).word(it))))
            {
                let Machine { registers, shared, shared_bases, .. } = &mut *self.machine;
                let at = |offset| registers.values.get(offset, lane) + (position + index) as u32;
                match home {
                    Home::Private { first, offset } => registers.set(first.plus(at(offset)), lane, word),
                    Home::Shared { first, offset } => shared[(shared_bases[lane] + first + at(offset)) as usize] = word,
                    Home::Value(_) | Home::Elsewhere => return false,
                }
            }
            position += count;
        }
        true
    }

    fn position(&self, lane: usize) -> Option<SiteId> {
        let mut frames = self.machine.frames.iter().rev();
        let holder = frames.find(|frame| frame.waiting.contains(lane) || frame.exited.contains(lane));
        if self.is_active(lane) { Some(self.machine.site()) } else { holder.map(|frame| frame.site) }
    }

    fn sites(&self, lane: usize) -> impl Iterator<Item = &Site> {
        self.position(lane).into_iter().flat_map(|site| self.machine.setting.program.stack(site))
    }

    /// A scope, and those around it.
    fn scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| match self.module.context.debug.scopes[scope] {
            Scope::Block { parent: scope, .. } | Scope::Inlined { scope, .. } => Some(scope),
            Scope::Global | Scope::Function { .. } => None,
        })
    }

    fn binding(&self, id: BindingId) -> &Binding {
        &self.machine.setting.program.bindings[id]
    }

    fn static_bindings(&self) -> impl Iterator<Item = BindingId> {
        self.machine.setting.program.statics.iter().copied()
    }

    /// From the latest.
    fn visible<'s>(&'s self, site: &'s Site) -> impl Iterator<Item = &'s Binding> {
        let declared = std::iter::successors(site.binding, |&id| self.binding(id).previous).map(|id| self.binding(id));
        declared.filter(|binding| {
            let home = self.module.context.debug.variables[binding.variable].location.scope;
            self.scopes(site.scope).any(|scope| scope == home)
        })
    }

    /// The scalars of a variable's type, and `None` for each handle.
    fn leaves(&self, id: VariableId) -> Vec<Option<Scalar>> {
        fn walk(types: &Types, ty: Type, leaves: &mut Vec<Option<Scalar>>) {
            match types.count(ty) {
                Some(count) => (0..count).for_each(|index| walk(types, types.element(ty, index), leaves)),
                None => leaves.push(ty.is_numeric().then(|| ty.scalar())),
            }
        }
        let (context, mut leaves) = (&self.module.context, Vec::new());
        walk(&context.types, context.debug.types[context.debug.variables[id].ty].ty, &mut leaves);
        leaves
    }

    fn word(&self, home: &Home, position: usize, lane: usize) -> Option<Word> {
        let Machine { registers, shared, shared_bases, .. } = &*self.machine;
        let at = |offset| registers.values.get(offset, lane) + position as u32;
        Some(match *home {
            Home::Value(ref words) => registers.word(*words.get(position)?, lane),
            Home::Private { first, offset } => registers.word(first.plus(at(offset)), lane),
            Home::Shared { first, offset } => shared[(shared_bases[lane] + first + at(offset)) as usize],
            Home::Elsewhere => return None,
        })
    }

    fn variable(&self, &Binding { variable: id, ref home, .. }: &Binding, lane: usize) -> Variable {
        let (leaves, mut position) = (self.leaves(id), 0);
        let handle =
            (leaves == [None]).then(|| self.word(home, 0, lane)).flatten().map(|it| TableId::and_index(it.value));
        let resource = handle.and_then(|(table, index)| match self.machine.setting.program.tables[table].source {
            TableSource::Global(global) => Some((global, index)),
            _ => None,
        });
        let read = |scalar: Option<Scalar>| {
            let own = position..position + scalar.map_or(1, words);
            position = own.end;
            let datum: Datum = own.map(|position| self.word(home, position, lane)).collect::<Option<_>>()?;
            (!datum.unknown & scalar?.mask() != 0).then_some(datum.bits)
        };
        Variable { id, scalars: leaves.into_iter().map(read).collect(), resource }
    }
}
