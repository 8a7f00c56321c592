//! What only Vulkan has (inline SPIR-V, execution modes and `printf`), and the built-ins that differ there.

use hilsa_base::{Stage, Stages, Warning, error};
use hilsa_ir::interface::{InlineMode, SignaturePoint, StageVariable};
use hilsa_ir::{
    Context, Decoration, Global, GlobalId, GlobalKind, InlineOperand, Op, SpirvOp, Type, TypeKind, Value, Values,
};
use hilsa_sema::tree::{Argument, AttributeKind, Attributes, BuiltinCall, Call, ExprKind, Variable};
use hilsa_sema::types::TemplateArgument;
use rustc_hash::FxHashMap;

use crate::Unit;
use crate::entry::vulkan_placement;
use crate::function::Lowerer;
use crate::place::{Place, PlaceKind};

/// What the code that was reached asks of every entry point.
#[derive(Default)]
pub struct Requests {
    pub decorations: Vec<Decoration>,
    pub modes: Vec<InlineMode>,
    /// Whether `GetAttributeAtVertex` is called.
    pub reads_vertices: bool,
    /// The variable for each `vk::ext_builtin_input` and `vk::ext_builtin_output` number, and whether it is an input.
    builtins: FxHashMap<u32, (GlobalId, bool)>,
}

impl Requests {
    /// Asks for the capabilities and extensions that a declaration names.
    pub fn add_features(&mut self, attributes: Attributes) {
        for attribute in attributes.iter() {
            let feature = match attribute.kind {
                AttributeKind::ExtCapability(capability) => Decoration::Capability(capability),
                AttributeKind::ExtExtension(name) => Decoration::Extension(name.to_owned()),
                _ => continue,
            };
            if !self.decorations.contains(&feature) {
                self.decorations.push(feature);
            }
        }
    }
}

impl Unit<'_> {
    /// The variable of a static declaration that inline SPIR-V makes a built-in, or puts in a storage class.
    pub fn inline_variable(&mut self, context: &mut Context, declaration: &Variable) -> Option<GlobalId> {
        const INPUT_CLASS: u32 = 1;
        const BUILT_IN: u32 = 11;
        let (is_input, span) = declaration.attributes.find(|kind| match kind {
            AttributeKind::ExtBuiltInInput(_) => Some(true),
            AttributeKind::ExtBuiltInOutput(_) => Some(false),
            AttributeKind::ExtStorageClass(class) => Some(class == INPUT_CLASS),
            _ => None,
        })?;
        let mut vulkan = vulkan_placement(declaration.attributes, self.decorations(context, declaration.attributes));
        vulkan.decorations.retain(|decoration| match decoration {
            Decoration::Literals(BUILT_IN, words) if words.len() == 1 => {
                vulkan.builtin_number.replace(words[0]).is_some()
            }
            _ => true,
        });
        let ty = self.types.get(context, declaration.ty);
        if let Some(number) = vulkan.builtin_number {
            let new = (context.globals.next_key(), is_input);
            match *self.requests.builtins.entry(number).or_insert(new) {
                known if known == new => {}
                (_, was_input) if was_input != is_input => {
                    self.diagnostics.error(span, error::builtin_is_input_and_output(number));
                }
                (known, _) if context.globals[known].ty == ty => return Some(known),
                _ => drop(self.diagnostics.error(declaration.span, error::builtin_with_two_types())),
            }
        }
        let variable = StageVariable { vulkan, ..StageVariable::at(SignaturePoint::Other) };
        let kind = if is_input { GlobalKind::Input(variable) } else { GlobalKind::Output(variable) };
        let name = self.types.variable_name(declaration);
        Some(context.globals.push(Global { name, ty, kind, span: declaration.span }))
    }

    /// What inline SPIR-V attaches to a declaration.
    pub fn decorations(&mut self, context: &mut Context, attributes: Attributes) -> Vec<Decoration> {
        let decoration = |attribute: &hilsa_sema::tree::Attribute| {
            Some(match attribute.kind {
                AttributeKind::ExtDecorate(number, words) => Decoration::Literals(number, words.to_vec()),
                AttributeKind::ExtDecorateId(number, operands) => {
                    let operands = self.program.attribute_operands[operands];
                    Decoration::Ids(number, operands.iter().map(|operand| self.evaluate(context, operand)).collect())
                }
                AttributeKind::ExtDecorateString(number, texts) => {
                    Decoration::Strings(number, texts.iter().map(|&text| text.to_owned()).collect())
                }
                AttributeKind::ExtStorageClass(class) => Decoration::StorageClass(class),
                AttributeKind::ExtCapability(capability) => Decoration::Capability(capability),
                AttributeKind::ExtExtension(name) => Decoration::Extension(name.to_owned()),
                _ => return None,
            })
        };
        attributes.iter().filter_map(decoration).collect()
    }

    /// Asks for the features of the globals, fields and aliased types that the module has come to use.
    pub fn request_features_of_data(&mut self) {
        let program = self.program;
        let globals = program.globals.keys().filter(|id| self.globals.contains_key(id));
        let fields = self.types.used_structs.iter().flat_map(|&id| program.types.structs[id].fields);
        let variables = globals.map(|id| &program.globals[id].variable).chain(fields.map(|field| &field.variable));
        variables.for_each(|variable| self.requests.add_features(variable.attributes));
        let aliases = program.alias_attributes.iter().filter(|&&(ty, _)| self.types.is_used(ty));
        aliases.for_each(|&(_, attributes)| self.requests.add_features(attributes));
    }
}

impl Lowerer<'_, '_> {
    /// Reports what Vulkan lacks of a built-in or has only in part, and gives the stages that have it there. As in DXC,
    /// it is reported even if the call is dead code.
    pub fn built_in_on_vulkan(&mut self, call: &BuiltinCall) -> Stages {
        let (name, stages, config) = (call.callee.builtin.name, call.callee.stages, self.unit.config);
        let (stage, span) = (config.profile.stage, self.builder.span);
        let resource = call.object.and_then(|object| self.unit.program.types.as_resource(object.ty));
        let is_of_buffer = resource.is_some_and(|resource| !resource.kind().shape.is_typed());
        let has_waves = config.spirv.environment.spirv_minor_version() >= 3;
        let mut emulated =
            |how| self.unit.diagnostics.warning(Warning::VkEmulatedFeatures, span, format!("'{name}' {how}"));
        match name {
            "msad4" => emulated("takes many instructions on Vulkan"),
            "GetSamplePosition" => emulated("knows only the standard patterns of up to 16 samples on Vulkan"),
            "GetAttributeAtVertex" => self.unit.requests.reads_vertices = true,
            "AllMemoryBarrier" => return Stages::ALL,
            "DeviceMemoryBarrierWithGroupSync" if stage == Stage::Hull => return Stages::ALL,
            "Sample" | "SampleBias" | "SampleCmp" | "SubpassLoad"
                if stage != Stage::Library && !stages.contains(stage) =>
            {
                self.error(error::vulkan_builtin_in_wrong_stage(name, stage));
            }
            "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha" => {
                self.error(error::vulkan_gather_channel());
            }
            _ if name.starts_with("Load") && is_of_buffer && call.arguments.len() > 1 => {
                self.error(error::vulkan_buffer_status());
            }
            _ if !has_waves && (name.starts_with("Wave") || name.starts_with("Quad")) => {
                self.error(error::spirv_environment_too_old("wave operations", "vulkan1.1"));
            }
            _ => {}
        }
        stages
    }

    /// The call, if it is of a `vk::ext_instruction`.
    pub fn inline_instruction(&mut self, call: &Call) -> Option<Value> {
        let function = &self.unit.program.functions[call.function];
        let found = function
            .attributes
            .find(|kind| pick!(kind, AttributeKind::ExtInstruction { opcode, set } => (opcode, set)));
        let ((opcode, set), span) = found?;
        self.unit.requests.add_features(function.attributes);
        let (mut operands, mut literals) = (Values::new(), 0u32);
        for (argument, parameter) in call.arguments.iter().zip(function.parameters()) {
            let operand = match *argument {
                Argument::In(value) => self.value(value),
                Argument::Out { place, .. } | Argument::Reference(place) => match self.place(place) {
                    Place { kind: PlaceKind::Pointer(pointer), .. } => pointer,
                    place => {
                        let value = self.load(&place);
                        self.temporary(value)
                    }
                },
            };
            if parameter.attributes.any(|kind| matches!(kind, AttributeKind::ExtLiteral)) {
                literals |= 1 << operands.len().min(31);
                if !operand.is_constant() {
                    self.unit.diagnostics.error(argument.expr().span, error::ext_literal_not_constant());
                }
            }
            operands.push(operand);
        }
        // The instruction takes a type, for which a value stands in.
        if let (AttributeKind::COOPERATIVE_MATRIX_LENGTH, [], [TemplateArgument::Type(matrix)]) =
            (opcode, call.arguments, function.template_arguments)
        {
            operands.push(self.undefined(matrix.ty));
        }
        let name = set.filter(|set| !set.is_empty()).map(|set| self.text(set)).unwrap_or_default();
        let (Ok(opcode), Ok(literals), Ok(set_words)) = (opcode.try_into(), literals.try_into(), name.len().try_into())
        else {
            self.unit.diagnostics.error(span, error::ext_instruction_too_large());
            return Some(self.undefined(function.result));
        };
        operands.extend(name);
        let ty = self.ty(function.result);
        Some(self.builder.emit(Op::Spirv(SpirvOp::Inline { opcode, literals, set_words }), ty, &operands))
    }

    /// The call, if it is of a `vk::ext_type_def`.
    pub fn define_inline_type(&mut self, call: &Call) -> Option<Value> {
        let function = &self.unit.program.functions[call.function];
        let ((number, opcode), span) =
            function.attributes.find(|kind| pick!(kind, AttributeKind::ExtTypeDef { id, opcode } => (id, opcode)))?;
        self.unit.requests.add_features(function.attributes);
        let id = self.unit.types.numbered_type(self.builder.context, number);
        let mut operands = Vec::new();
        for (argument, parameter) in call.arguments.iter().zip(function.parameters()) {
            let given = argument.expr();
            let (ty, context) = (self.ty(given.ty), &mut *self.builder.context);
            let is_defined = |inner| context.types.inline[inner].opcode != 0;
            operands.push(match context.types.kind(ty) {
                TypeKind::Inline(inner) if is_defined(inner) => InlineOperand::Type(ty),
                TypeKind::Scalar(_)
                    if let constant = self.unit.evaluate(context, given)
                        && let Some(bits) = context.as_bits(constant) =>
                {
                    let is_literal = parameter.attributes.any(|kind| matches!(kind, AttributeKind::ExtLiteral));
                    if is_literal { InlineOperand::Word(bits as u32) } else { InlineOperand::Constant(constant) }
                }
                _ => {
                    self.unit.diagnostics.error(span, error::wrong_ext_type_operand());
                    return Some(Value::ABSENT);
                }
            });
        }
        let definition = &mut self.builder.context.types.inline[id];
        if definition.opcode == 0 {
            (definition.opcode, definition.operands) = (opcode, operands);
        }
        Some(Value::ABSENT)
    }

    /// `vk::ext_execution_mode`, whose operands are literals, or `vk::ext_execution_mode_id`.
    pub fn request_mode(&mut self, arguments: &[Argument], takes_ids: bool) {
        let values = arguments.iter().filter_map(|argument| pick!(argument, Argument::In(value) => value));
        let mut operands: Vec<_> = values.map(|value| self.unit.evaluate(self.builder.context, value)).collect();
        let is_number = |&operand: &Value| self.builder.context.as_bits(operand).is_some();
        match self.builder.context.as_index(operands.remove(0)) {
            Some(number) if takes_ids || operands.iter().all(is_number) => {
                let mode = InlineMode { number, operands, takes_ids };
                if !self.unit.requests.modes.contains(&mode) {
                    self.unit.requests.modes.push(mode);
                }
            }
            _ => self.error(error::execution_mode_not_constant()),
        }
    }

    pub fn print(&mut self, arguments: &[Argument]) {
        let mut values = arguments.iter().filter_map(|argument| pick!(argument, Argument::In(value) => value));
        let Some(ExprKind::String(format)) =
            values.next().map(|format| format.kind).filter(|_| self.unit.rules.language.has_printf)
        else {
            return self.error(error::printf_unavailable());
        };
        let mut operands: Values = values.map(|value| self.value(value)).collect();
        let op = Op::Print(operands.len() as u16);
        operands.extend(self.text(format));
        self.builder.emit(op, Type::VOID, &operands);
    }

    /// The words of a string, which ends at its first zero.
    fn text(&mut self, text: &str) -> Values {
        let padded: Vec<u8> = text.bytes().take_while(|&byte| byte != 0).chain([0; 4]).collect();
        padded.as_chunks().0.iter().map(|&word| self.builder.context.uint(u32::from_le_bytes(word))).collect()
    }
}
