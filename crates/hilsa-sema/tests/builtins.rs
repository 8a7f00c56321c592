//! The table of built-ins.

use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, Names};
use hilsa_ir::{self as ir, Op};
use hilsa_sema::Settings;
use hilsa_sema::builtins::{ArgumentType, Emitter, Namespace, Resolver, chapters, find_function, function_names};
use hilsa_sema::types::{Object, Resource, Scalar, TemplateArgument, Type, TypeId, Types};
use hilsa_syntax::ast::BuiltinType;

#[test]
fn lookup_finds_every_row_of_a_function() {
    for namespace in [Namespace::Global, Namespace::Vulkan] {
        for name in function_names(namespace) {
            let rows = function_names(namespace).filter(|&other| other == name).count();
            assert_eq!(find_function(name, namespace).unwrap().0.len(), rows, "the rows of {name} lie apart");
        }
    }
}

#[test]
fn every_built_in_has_a_sentence_of_its_own() {
    for chapter in chapters() {
        assert!(chapter.rows[0].help().ends_with('.'), "the first row of {} has no help", chapter.title);
        for [before, row] in chapter.rows.array_windows() {
            assert!(row.name == before.name || row.help() != before.help(), "{} has no help", row.name);
        }
    }
}

/// Shader model 6.9 has vectors of up to 1,024 components.
#[test]
fn a_long_vector_is_loaded_whole_from_a_raw_buffer() {
    let (arena, mut types, config) = (Bump::new(), Types::default(), Config::default());
    let raw = Resource { name: BuiltinType::ByteAddressBuffer, element: TypeId::VOID.into(), parameter: 0 };
    let buffer = types.intern(Type::Object(Object::Resource(raw)));
    let resolver =
        Resolver { arena: &arena, types: &types, settings: &Settings::of(&config), names: &Names::default() };
    let long = TypeId::vector(Scalar::Uint, 1023);
    let address = ArgumentType { ty: TypeId::UINT, is_place: false, constant: None, literal_ends: [0; 2] };
    let callee = resolver.method(buffer, "Load", &[TemplateArgument::Type(long.into())], &[address]).unwrap();
    assert_eq!(callee.result, long);

    let (context, result) = (&mut ir::Context::default(), ir::Type::vector(ir::Scalar::U32, 1023));
    let handle = context.types.intern(ir::TypeKind::Resource(ir::ResourceType::new(raw.kind(), ir::Type::VOID)));
    let builder = &mut ir::Builder::new(context, ir::Folding::Exact);
    let arguments = [builder.emit(Op::Argument(0), handle, &[]), builder.context.uint(0)];
    let mut emitter =
        Emitter { builder, config: &config, diagnostics: &mut Diagnostics::default(), partitioning: None };
    let loaded = emitter.call(&callee, result, &arguments);
    assert_eq!(builder.ty(loaded), result);
    let loads = builder.body().insts().filter(|(_, inst)| inst.op == Op::Load);
    assert_eq!(loads.map(|(_, inst)| inst.ty.lanes()).collect::<Vec<_>>(), [1023]);
}
