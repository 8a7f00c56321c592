//! Which functions the output has, and which definition each call means.

use hilsa_base::subobject::Subobject;
use hilsa_base::{Config, Diagnostics, Error, Reported, Span, Stage, error};
use hilsa_dxil_format::flags::Flags;
use hilsa_dxil_format::llvm::{Function, FunctionId, Linkage, Value, unmangled};
use hilsa_dxil_format::metadata::{ENTRY_POINTS, Entry, EntryPoint};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::Library;

/// A function of one of the libraries.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub library: usize,
    pub function: FunctionId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Entry,
    PatchConstants,
    Export,
    Initializer,
}

/// A function of the output. Its position among the roots is its id there.
pub struct Root {
    pub symbol: Symbol,
    pub name: String,
    pub role: Role,
}

pub struct Symbols<'l> {
    libraries: &'l [&'l Library],
    definitions: FxHashMap<&'l str, Symbol>,
    pub entries: FxHashMap<Symbol, Entry<'l>>,
    pub roots: Vec<Root>,
    /// Those of the libraries whose code the roots reach.
    pub initializers: Vec<Symbol>,
    pub has_native_16bit_types: bool,
}

impl<'l> Symbols<'l> {
    pub fn resolve(
        libraries: &'l [&'l Library],
        config: &Config,
        diagnostics: &mut Diagnostics,
    ) -> Result<Symbols<'l>, Reported> {
        let (definitions, entries, roots, initializers) = Default::default();
        let mut symbols =
            Symbols { libraries, definitions, entries, roots, initializers, has_native_16bit_types: false };
        let mut report = |fault| _ = diagnostics.error(Span::NONE, fault);
        let exported = symbols.collect(&mut report);
        if config.profile.stage == Stage::Library {
            symbols.choose_exports(&exported, config, &mut report);
        } else {
            symbols.choose_entry(&exported, config).unwrap_or_else(&mut report);
        }
        symbols.add_patch_constant_functions();
        let reached = symbols.follow_calls(config, &mut report);
        symbols.choose_precision(&reached).unwrap_or_else(&mut report);
        if config.profile.stage == Stage::Library {
            for (number, symbol) in symbols.initializers.clone().into_iter().enumerate() {
                symbols.roots.push(Root { symbol, name: format!("initializer.{number}"), role: Role::Initializer });
            }
        }
        diagnostics.check().map(|()| symbols)
    }

    pub fn function(&self, symbol: Symbol) -> &'l Function {
        &self.libraries[symbol.library].module.functions[symbol.function]
    }

    /// The function that has the code for a call, if any library has.
    pub fn definition(&self, callee: Symbol) -> Option<Symbol> {
        let function = self.function(callee);
        function.body.as_ref().map(|_| callee).or_else(|| self.definitions.get(&*function.name).copied())
    }

    pub fn library_name(&self, symbol: Symbol) -> &'l str {
        &self.libraries[symbol.library].name
    }

    /// Gives the functions that the libraries export, in order.
    fn collect(&mut self, report: &mut impl FnMut(Error)) -> Vec<Symbol> {
        let mut exported = Vec::new();
        for (library, Library { module, name, .. }) in self.libraries.iter().enumerate() {
            self.entries.extend(module.entries().map(|entry| (Symbol { library, function: entry.function }, entry)));
            for (id, function) in module.functions.iter().filter(|(_, function)| function.body.is_some()) {
                let symbol = Symbol { library, function: id };
                match (function.linkage, self.definitions.get(&*function.name)) {
                    (Linkage::Internal | Linkage::Private, _) => {}
                    (_, None) => {
                        self.definitions.insert(&function.name, symbol);
                        exported.push(symbol);
                    }
                    (Linkage::External, Some(&first)) => {
                        report(error::link_defined_twice(unmangled(&function.name), self.library_name(first), name));
                    }
                    _ => {}
                }
            }
        }
        exported
    }

    fn choose_entry(&mut self, exported: &[Symbol], config: &Config) -> Result<(), Error> {
        let (name, wanted) = (&config.entry, config.profile.stage);
        let mut entries = exported.iter().filter_map(|&symbol| Some((symbol, self.entries.get(&symbol)?)));
        match entries.find(|(_, entry)| unmangled(entry.name) == name) {
            Some((symbol, entry)) if entry.stage == wanted => {
                self.roots.push(Root { symbol, name: name.clone(), role: Role::Entry });
                Ok(())
            }
            Some((_, entry)) => Err(error::link_wrong_stage(name, entry.stage, wanted)),
            None => Err(error::link_no_entry_point(name)),
        }
    }

    fn choose_exports(&mut self, exported: &[Symbol], config: &Config, report: &mut impl FnMut(Error)) {
        let root = |symbol: Symbol, name: String| {
            let role = if self.entries.contains_key(&symbol) { Role::Entry } else { Role::Export };
            (role == Role::Entry || !config.exports_only_shaders).then_some(Root { symbol, name, role })
        };
        let named = exported.iter().map(|&symbol| (symbol, &self.function(symbol).name));
        let mut roots = Vec::new();
        if config.exports.is_empty() {
            roots.extend(named.clone().filter_map(|(symbol, name)| root(symbol, name.clone())));
        }
        for (new, old) in &config.exports {
            let chosen = named.clone().filter(|&(_, name)| name == old || unmangled(name) == old);
            let before = roots.len();
            roots.extend(chosen.filter_map(|(symbol, name)| root(symbol, name.replacen(old, new, 1))));
            if roots.len() == before {
                report(error::unknown_export(old));
            }
        }
        let mut names = FxHashSet::default();
        for root in roots.iter().filter(|&root| !names.insert(&root.name)) {
            report(error::export_name_used_twice(unmangled(&root.name)));
        }
        self.roots = roots;
    }

    pub fn patch_constant_function(&self, entry: Symbol) -> Option<Symbol> {
        let Value::Function(function) = self.entries.get(&entry)?.properties.hull?.patch_constant_function? else {
            return None;
        };
        Some(Symbol { function, ..entry })
    }

    fn add_patch_constant_functions(&mut self) {
        let wanted: Vec<_> = self.roots.iter().filter_map(|root| self.patch_constant_function(root.symbol)).collect();
        for symbol in wanted {
            if let Some(root) = self.roots.iter_mut().find(|root| root.symbol == symbol) {
                root.role = Role::PatchConstants;
                continue;
            }
            let mut name = self.function(symbol).name.clone();
            if self.roots.iter().any(|root| root.name == name) {
                name = format!("{name}.{}", self.roots.len());
            }
            self.roots.push(Root { symbol, name, role: Role::PatchConstants });
        }
    }

    /// Gives the libraries whose code the roots reach.
    fn follow_calls(&mut self, config: &Config, report: &mut impl FnMut(Error)) -> Vec<&'l Library> {
        let mut is_reached = vec![false; self.libraries.len()];
        let mut stack: Vec<_> = self.roots.iter().map(|root| root.symbol).collect();
        let mut seen = FxHashSet::default();
        while let Some(callee) = stack.pop() {
            if !seen.insert(callee) {
                continue;
            }
            let Some(symbol @ Symbol { library, .. }) = self.definition(callee) else {
                self.explain_missing(callee, config).map(&mut *report);
                continue;
            };
            if !self.row_major_references(callee).eq(self.row_major_references(symbol)) {
                let name = unmangled(&self.function(callee).name);
                report(error::link_other_type(name, self.library_name(callee), self.library_name(symbol)));
            }
            if !std::mem::replace(&mut is_reached[library], true) {
                let own =
                    self.libraries[library].initializers().into_iter().map(|function| Symbol { library, function });
                stack.extend(own.clone());
                self.initializers.extend(own);
            }
            let callees = self.function(symbol).body.iter().flat_map(|body| body.callees());
            let callees = callees.map(|function| Symbol { library, function });
            stack.extend(callees.filter(|&it| self.function(it).body.is_some() || self.function(it).is_import()));
        }
        self.initializers.sort_by_key(|symbol| symbol.library);
        self.libraries
            .iter()
            .zip(is_reached)
            .filter_map(|(&library, is_reached)| is_reached.then_some(library))
            .collect()
    }

    pub fn row_major_references(&self, symbol: Symbol) -> impl Iterator<Item = usize> {
        self.libraries[symbol.library].row_major_references(symbol.function)
    }

    /// `None` where the output is a library, and may leave the function for a later link.
    fn explain_missing(&self, import: Symbol, config: &Config) -> Option<Error> {
        let (name, user) = (unmangled(&self.function(import).name), self.library_name(import));
        (config.profile.stage != Stage::Library).then(|| {
            let namesakes = self.definitions.iter().filter(|(mangled, _)| unmangled(mangled) == name);
            match namesakes.map(|(_, symbol)| symbol.library).min() {
                Some(other) => error::link_other_type(name, user, &self.libraries[other].name),
                None => error::link_undefined(name, user),
            }
        })
    }

    /// One module cannot have both native 16-bit types and those of minimum precision.
    fn choose_precision(&mut self, reached: &[&Library]) -> Result<(), Error> {
        let is_native = |library: &Library| library.module.has_native_16bit_types();
        let flags = |library: &Library| library.module.decode_named::<EntryPoint>(ENTRY_POINTS).flags();
        let mut users = reached.iter().filter(|library| flags(library).contains(Flags::LOW_PRECISION));
        let Some(first) = users.next().or(reached.first()) else { return Ok(()) };
        self.has_native_16bit_types = is_native(first);
        let other = users.find(|other| is_native(other) != is_native(first));
        other.map_or(Ok(()), |other| Err(error::link_mixed_precision(&first.name, &other.name)))
    }
}

/// Those of all the libraries, if the output is one. Libraries that include one header have equal ones.
pub fn subobjects(libraries: &[&Library], config: &Config) -> Result<Vec<Subobject>, Error> {
    let (mut all, mut by_name) = (Vec::new(), FxHashMap::default());
    for library in libraries.iter().filter(|_| config.profile.stage == Stage::Library) {
        for subobject @ Subobject { name, kind } in &library.subobjects {
            match by_name.insert(name, (&library.name, kind)) {
                None => all.push(subobject.clone()),
                Some((_, known)) if known == kind => {}
                Some((first, _)) => return Err(error::link_defined_twice(name, first, &library.name)),
            }
        }
    }
    Ok(all)
}
