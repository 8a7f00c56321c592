//! What `--ir-detail` keeps of the source, and what is left of it after inlining, promotion and unrolling.

use hilsa::{Error, NoIncludes, Options, Source};
use hilsa_ir::debug::{Binding, Event, Scope, Variable, VariableKind};
use hilsa_ir::{Module, Op, ScopeId};

const SHADER: &str = "
    RWStructuredBuffer<float> Out;
    enum class Mode : uint { Add, Skip };
    struct Sum {
      half total;
      Mode mode : 2;
      void add(float term) { total += term; }
    };
    static int calls;

    float square(float x) { calls++; return x * x; }
    float weigh(int index, out float1 raw) { raw = Out[index]; return square(raw); }

    [numthreads(1, 1, 1)]
    void main() {
      Sum sum = (Sum)0;
      [unroll] for (int i = 0; i < 3; i++) {
        float1 raw;
        sum.add(weigh(i, raw));
      }
      const float same = sum.total * 1;
      const int count = calls;
      if (count < count) Out[1] = 0;
      Out[0] = same + calls;
    }";

fn compile(source: &str, arguments: &[&str]) -> Result<hilsa::Output, Error> {
    let options = Options::parse([&["-T", "cs_6_0"], arguments].concat()).unwrap();
    hilsa::compile("shader.hlsl", &Source::from(source), &options, &mut NoIncludes)
}

fn ir(detail: &str, step: &str) -> Module {
    let text = compile(SHADER, &["--ir-detail", detail, "--emit", step]).unwrap().object;
    Module::parse(str::from_utf8(&text).unwrap()).unwrap()
}

fn variable<'m>(module: &'m Module, name: &str) -> &'m Variable {
    module.context.debug.variables.values().find(|variable| variable.name == name).expect(name)
}

fn scopes_of(module: &Module, op: Op) -> Vec<ScopeId> {
    let bodies = module.live_functions().into_iter().map(|id| &module.functions[id].body);
    bodies.flat_map(|body| body.insts()).filter(|(_, inst)| inst.op == op).map(|(_, inst)| inst.scope).collect()
}

/// A scope and those around it, as `block in main`.
fn describe(module: &Module, scope: ScopeId) -> String {
    match &module.context.debug.scopes[scope] {
        Scope::Global => "global".to_owned(),
        Scope::Function { name, .. } => name.clone(),
        Scope::Block { parent, .. } => format!("block in {}", describe(module, *parent)),
        Scope::Inlined { scope, at } => {
            format!("{}, inlined at {}", describe(module, *scope), describe(module, at.scope))
        }
    }
}

/// The constants to which a variable is bound, in order and without repeats.
fn constants_of(module: &Module, name: &str) -> Vec<u32> {
    let (debug, body) = (&module.context.debug, &module.functions[module.entry_points[0].function].body);
    let values = body.records().iter().filter_map(|record| match record.event {
        Event::Binding(Binding { variable, value, .. }) if debug.variables[variable].name == name => Some(value),
        _ => None,
    });
    let mut constants: Vec<_> = values.filter_map(|value| module.context.as_index(value)).collect();
    constants.dedup();
    constants
}

#[test]
fn variables_keep_their_names_kinds_and_declared_types() {
    let module = &ir("source", "ir=lower");
    let types = &module.context.debug.types;
    let parameter = |index, is_in, is_out| VariableKind::Parameter { index, is_in, is_out };
    for (name, ty, kind) in [
        ("sum", "Sum", VariableKind::Local),
        ("same", "float", VariableKind::Local),
        ("this", "Sum", VariableKind::This),
        ("index", "int", parameter(0, true, false)),
        ("calls", "int", VariableKind::Global),
    ] {
        let variable = variable(module, name);
        assert_eq!((&*types[variable.ty].name, variable.kind), (ty, kind), "{name}");
    }
    let output = module.context.debug.variables.values().find(|it| it.kind == parameter(1, false, true)).unwrap();
    assert_eq!([&output.name, &types[output.ty].name], ["raw", "float1"]);
    let members = types[variable(module, "sum").ty].members.iter();
    let members: Vec<_> = members.map(|member| (&*member.name, &*types[member.ty].name, member.bits)).collect();
    assert_eq!(members, [("total", "half", None), ("mode", "Mode", Some((0, 2)))]);
    let mode = types.values().find(|ty| ty.name == "Mode").unwrap();
    assert_eq!(mode.enumerators, [("Add".to_owned(), 0), ("Skip".to_owned(), 1)]);
}

#[test]
fn variables_have_their_lexical_scopes() {
    let module = &ir("source", "ir=lower");
    let scopes = ["calls", "sum", "i", "raw", "same", "term"].map(|name| variable(module, name).location.scope);
    let expected = ["global", "main", "block in main", "block in block in main", "main", "add"];
    assert_eq!(scopes.map(|scope| describe(module, scope)), expected);
}

#[test]
fn only_source_detail_keeps_what_folds() {
    let counts = |detail| [Op::Mul, Op::Store].map(|op| scopes_of(&ir(detail, "ir=lower"), op).len());
    let [products, stores] = counts("variables");
    assert_eq!(counts("source"), [products + 1, stores + 1]);
}

#[test]
fn unrolled_code_knows_the_calls_that_it_was_inlined_through() {
    let module = &ir("variables", "ir=prepare");
    let chains: Vec<_> = scopes_of(module, Op::Mul).into_iter().map(|scope| describe(module, scope)).collect();
    assert_eq!(chains, ["square, inlined at weigh, inlined at block in block in main"; 3]);
}

#[test]
fn a_promoted_variable_is_bound_to_each_of_its_values() {
    let module = &ir("variables", "ir=prepare");
    assert_eq!(constants_of(module, "i"), [0, 1, 2, 3]);
    assert_eq!(constants_of(module, "index"), [0, 1, 2]);
    assert_eq!(constants_of(module, "calls"), [0, 1, 2, 3]);
}

#[test]
fn an_error_found_after_inlining_names_the_calls_that_led_to_it() {
    let source = "
        float slope(float x) { return EvaluateAttributeCentroid(x + 1); }
        float outer(float x) { return slope(x); }
        float main(float x : X) : SV_Target { return outer(x); }";
    // With `[noinline]`, `outer` has `slope` inlined into it first, and is then found to need inlining itself.
    for source in [source, &source.replace("float outer", "[noinline] float outer")] {
        let Err(Error::Rejected(found)) = compile(source, &["-T", "ps_6_0"]) else { panic!("it compiled") };
        let lines: Vec<_> = found[0].notes.iter().map(|note| note.location.as_ref().unwrap().line).collect();
        assert_eq!(lines, [3, 4]);
    }
}
