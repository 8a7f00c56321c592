//! Joining libraries that are already compiled.

use std::fmt;

use hilsa_base::{Config, Diagnostics, Names, Reported, SourceMap, Span, Warning, error};
use hilsa_syntax::WarningPragmas;

use crate::back_end::{BackEnd, dxil_output};
use crate::options::{Product, WarningFlags};
use crate::report::Reporter;
use crate::{Diagnostic, Error, Options, Output, Severity, catch_panic};

/// A DXIL library from hilsa or DXC, read once for any number of [links](link), on any threads.
pub struct Library(hilsa_link::Library);

impl Library {
    /// Reads the container that a `lib_6_3` or later profile gives. Errors call it by `name`.
    pub fn read(name: &str, container: &[u8]) -> Result<Library, Error> {
        catch_panic(|| hilsa_link::Library::read(name, container))?.map(Library).map_err(|fault| {
            let mut diagnostics = Diagnostics::default();
            diagnostics.error(Span::NONE, fault);
            rejection(&diagnostics, &WarningFlags::default())
        })
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Library").field(&self.0.name).finish()
    }
}

/// Joins libraries into the shader that the options' profile and entry point name, or into one library.
///
/// ```
/// use hilsa::{Library, NoIncludes, Options};
///
/// let library = |name: &str, text: &str| {
///     let output = hilsa::compile(name, &text.into(), &Options::parse(["-Tlib_6_3"]).unwrap(), &mut NoIncludes)?;
///     Library::read(name, &output.object)
/// };
/// let tint = library("tint", "export float4 tint() { return 0.5; }")?;
/// let entry = library("entry", r#"float4 tint(); [shader("pixel")] float4 main() : SV_Target { return tint(); }"#)?;
/// let shader = hilsa::link(&[&entry, &tint], &Options::parse(["-Tps_6_0"])?)?;
/// assert!(shader.object.starts_with(b"DXBC"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link(libraries: &[&Library], options: &Options) -> Result<Output, Error> {
    catch_panic(|| {
        let mut diagnostics = Diagnostics::default();
        run(libraries, options, &mut diagnostics).map_err(|Reported| rejection(&diagnostics, &options.warnings))
    })?
}

fn run(libraries: &[&Library], options: &Options, diagnostics: &mut Diagnostics) -> Result<Output, Reported> {
    let config @ Config { dxil, .. } = &options.config;
    // These need the source.
    let unsupported = [
        (options.back_end == BackEnd::Spirv, "-spirv"),
        (options.product != Product::Shader, "-P, --emit or a rootsig profile"),
        (options.reflects, "--reflect"),
        (dxil.root_signature_macro.is_some(), "-rootsig-define"),
        (dxil.binding_table_macro.is_some() || !dxil.binding_table.is_empty(), "a binding table"),
    ];
    if let Some((_, flag)) = unsupported.into_iter().find(|&(is_given, _)| is_given) {
        return Err(diagnostics.error(Span::NONE, error::link_unsupported_flag(flag)));
    }
    let libraries: Vec<_> = libraries.iter().map(|library| &library.0).collect();
    let mut output = dxil_output(hilsa_link::link(&libraries, config, diagnostics)?, config);
    // The linker copies most instructions as they are, so this finds damage in them, in the code that remains.
    if let Err(fault) = hilsa_inspect::validate::container(&output.object) {
        diagnostics.error(Span::NONE, error::link_damaged_code());
        diagnostics.note(Span::NONE, fault.to_string());
        return Err(Reported);
    }
    if config.listing {
        let listing = crate::disassemble(&output.object);
        output.listing = listing.map_err(|_| diagnostics.error(Span::NONE, error::listing_too_long()))?;
    }
    if config.debug_info {
        let message = "the linker keeps no lines or sources, so a debugger will show only the linked code";
        diagnostics.warning(Warning::LinkedDebugInfo, Span::NONE, message);
        // DXC links under `-Zi -WX`.
        let as_warning = |diagnostic| Diagnostic { severity: Severity::Warning, ..diagnostic };
        output.warnings = report(diagnostics, &options.warnings).into_iter().map(as_warning).collect();
    }
    Ok(output)
}

fn rejection(diagnostics: &Diagnostics, flags: &WarningFlags) -> Error {
    Error::Rejected(report(diagnostics, flags))
}

fn report(diagnostics: &Diagnostics, flags: &WarningFlags) -> Vec<Diagnostic> {
    let (sources, names, pragmas) = (&SourceMap::default(), &Names::default(), &WarningPragmas::default());
    Reporter { sources, names, flags, pragmas }.report(diagnostics)
}
