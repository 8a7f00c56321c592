//! What must be known about a body before its first instruction is written.

use cranelift_entity::EntityRef;
use hilsa_base::Stage;
use hilsa_ir::interface::SystemValue;
use hilsa_ir::{Body, Effect, GlobalId, GlobalKind, InstId, Op, ResourceAccess, Type, Value};
use spirv::{Capability, ExecutionMode, StorageClass};

use crate::module::Emitter;

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Uses that cannot absorb it.
    whole_uses: u8,
    is_non_uniform: bool,
    has_status: bool,
}

pub struct Survey {
    facts: Vec<Facts>,
    /// Each pointer that is sent to another shader, with its type and the class that it is sent in.
    sent: Vec<(Value, Type, StorageClass)>,
    /// The outermost instruction that holds the first use of a rasterizer-ordered resource.
    pub interlock: Option<InstId>,
}

impl Survey {
    pub fn of(module: &mut Emitter, body: &Body, inputs: &[GlobalId]) -> Survey {
        let context = module.context;
        let mut survey = Survey { facts: vec![Facts::default(); body.len()], sent: Vec::new(), interlock: None };
        let mut outermost = InstId::new(0)..InstId::new(0);
        for (id, inst) in body.insts() {
            if id >= outermost.end {
                outermost = id..if let Op::Open(region) = inst.op { body[region].end } else { id };
            }
            let absorbs = matches!(inst.op, Op::Construct | Op::Mul | Op::Select);
            let mut is_non_uniform = inst.op == Op::NonUniform;
            for operand in body.operands(id).iter().filter_map(|operand| operand.as_inst()) {
                let facts = &mut survey.facts[operand.index()];
                facts.whole_uses = facts.whole_uses.saturating_add((!absorbs).into());
                facts.has_status |= inst.op == Op::Status;
                is_non_uniform |= facts.is_non_uniform;
            }
            survey.facts[id.index()].is_non_uniform |= is_non_uniform && inst.op.effect() != Effect::Convergent;
            match inst.op {
                Op::Exit(region) if is_non_uniform => {
                    for (index, &operand) in (0..).zip(body.operands(id)) {
                        survey.facts[body.result(region, index).index()].is_non_uniform |=
                            survey.is_non_uniform(operand);
                    }
                }
                Op::Load | Op::HeapHandle(_) if !inst.ty.is_numeric() && survey.interlock.is_none() => {
                    let access = context.types.resource(inst.ty).map(|resource| resource.kind.access);
                    if access == Some(ResourceAccess::RasterizerOrdered) && module.stage == Stage::Pixel {
                        survey.interlock = Some(outermost.start);
                        require_interlock(module, inputs);
                    }
                }
                Op::TraceRay | Op::CallShader => {
                    let pointer = *body.operands(id).last().expect("there is a payload");
                    let class = if inst.op == Op::TraceRay {
                        StorageClass::RayPayloadKHR
                    } else {
                        StorageClass::CallableDataKHR
                    };
                    survey.sent.push((pointer, body.ty(context, pointer), class));
                }
                Op::DispatchMesh if !module.dialect.nvidia_meshes => {
                    if let Some(global) = context.as_global(body.operands(id)[3])
                        && matches!(context.globals[global].kind, GlobalKind::GroupShared)
                    {
                        module.share_with_meshes(global);
                    }
                }
                _ => {}
            }
        }
        survey
    }

    pub fn is_shared(&self, id: InstId) -> bool {
        self.facts[id.index()].whole_uses > 1
    }

    /// Whether it is computed from a `NonUniformResourceIndex`.
    pub fn is_non_uniform(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|id| self.facts[id.index()].is_non_uniform)
    }

    /// The class of the outgoing variable that a local can live in, since nothing else of its type is sent.
    pub fn home(&self, body: &Body, variable: Value) -> Option<StorageClass> {
        let own = self
            .sent
            .iter()
            .find(|sent| sent.0 == variable)
            .filter(|_| body.variable(variable).map(Value::from) == Some(variable))?;
        self.sent.iter().all(|other| other.1 != own.1 || other == own).then_some(own.2)
    }

    pub fn has_status(&self, id: InstId) -> bool {
        self.facts[id.index()].has_status
    }
}

fn require_interlock(module: &mut Emitter, inputs: &[GlobalId]) {
    let (capability, mode) = if module.has_system_value(inputs, SystemValue::SampleIndex) {
        (Capability::FragmentShaderSampleInterlockEXT, ExecutionMode::SampleInterlockOrderedEXT)
    } else if module.has_system_value(inputs, SystemValue::ShadingRate) {
        (Capability::FragmentShaderShadingRateInterlockEXT, ExecutionMode::ShadingRateInterlockOrderedEXT)
    } else {
        (Capability::FragmentShaderPixelInterlockEXT, ExecutionMode::PixelInterlockOrderedEXT)
    };
    module.require(capability);
    module.require_mode(mode);
}
