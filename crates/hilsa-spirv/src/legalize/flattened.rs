//! With `-fspv-flatten-resource-arrays` each resource of an array is a variable of its own, which no index can choose.
//! So what uses one is repeated for each.
//!
//! ```text
//! h = load (access textures, i)            x = switch i
//! x = fetch h, p                     =>      case 0: fetch (load (access textures, 0)), p
//!                                            case 1: fetch (load (access textures, 1)), p
//!                                            default: 0
//! ```

use hilsa_base::config::FlowHint;
use hilsa_ir::{Body, Builder, Context, Copier, FloatMode, InstId, Op, Scalar, Type, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of one use. Past this it is left as it is, and refused.
const MOST_COPIES: u32 = 1024;

/// How a handle, or a pointer to or into one, follows from indices that are not constants.
#[derive(Default)]
struct Chain {
    /// In the order of the body.
    links: Vec<InstId>,
    /// Each index, with the length of the shortest array that it indexes.
    indices: Vec<(Value, u32)>,
}

impl Chain {
    fn add_index(&mut self, (index, length): (Value, u32)) {
        match self.indices.iter_mut().find(|known| known.0 == index) {
            Some(known) => known.1 = known.1.min(length),
            None => self.indices.push((index, length)),
        }
    }

    fn can_be_repeated(&self) -> bool {
        let copies = self.indices.iter().fold(1, |product: u32, index| product.saturating_mul(index.1));
        copies <= MOST_COPIES
    }
}

/// The index that an instruction takes into a bounded array of resources, unless it is a constant.
fn chosen_index(context: &Context, body: &Body, id: InstId) -> Option<(Value, u32)> {
    let (Op::Access, &[base, index]) = (body[id].op, body.operands(id)) else { return None };
    let array = context.types.pointee(body.ty(context, base)).filter(|_| !index.is_constant())?;
    context.types.resource(context.types.flatten_arrays(array).0)?;
    Some((index, context.types.count(array)?))
}

pub fn switch_over_indices(context: &mut Context, body: &Body) -> Body {
    // A status belongs to the very read that it names, which must stay one instruction.
    let statuses = body.ids().filter(|&id| body[id].op == Op::Status);
    let with_status: FxHashSet<Value> = statuses.map(|id| body.operands(id)[0]).collect();
    let (mut builder, mut copier) = (Builder::with_capacity(context, FloatMode::Fast, body.len()), Copier::new(body));
    let mut chains = FxHashMap::<InstId, Chain>::default();
    for (id, inst) in body.insts() {
        let mut chain = Chain::default();
        for earlier in body.operands(id).iter().filter_map(|operand| chains.get(&operand.as_inst()?)) {
            chain.links.extend(&earlier.links);
            earlier.indices.iter().for_each(|&index| chain.add_index(index));
        }
        chosen_index(builder.context, body, id).into_iter().for_each(|index| chain.add_index(index));
        chain.links.push(id);
        let types = &builder.context.types;
        let is_link = types.pointee(inst.ty).is_some() || types.resource(inst.ty).is_some();
        if chain.indices.is_empty() {
            copier.copy(&mut builder, id);
        } else if is_link {
            chains.insert(id, chain);
        } else if builder.is_reachable() && chain.can_be_repeated() && !with_status.contains(&id.into()) {
            let result = repeat(&mut builder, &mut copier, &chain, &mut Values::new());
            result.first().into_iter().for_each(|&value| copier.replace(id, value));
        } else {
            chain.links.iter().for_each(|&link| copier.copy(&mut builder, link));
        }
    }
    builder.finish()
}

/// Copies a chain that ends in a use for each value of the indices after those `chosen`. Gives any result of the use.
fn repeat(builder: &mut Builder, copier: &mut Copier, chain: &Chain, chosen: &mut Values) -> Values {
    let Some(&(index, length)) = chain.indices.get(chosen.len()) else { return copy(builder, copier, chain, chosen) };
    let selector = builder.convert(copier.value(index), Scalar::U32);
    let region = builder.open_switch(selector, FlowHint::None);
    for number in 0..length {
        let constant = [builder.context.uint(number)];
        builder.case(&constant);
        chosen.push(constant[0]);
        let result = repeat(builder, copier, chain, chosen);
        chosen.pop();
        builder.exit(region, &result);
    }
    let ty = chain.links.last().map(|&user| copier.source[user].ty).filter(|&ty| ty != Type::VOID);
    let zero = ty.map(|ty| builder.context.zero(ty));
    builder.case(&[]);
    builder.exit(region, zero.as_slice());
    builder.close()
}

fn copy(builder: &mut Builder, copier: &mut Copier, chain: &Chain, chosen: &[Value]) -> Values {
    let (body, mut result) = (copier.source, Values::new());
    for &link in &chain.links {
        let mut operands = copier.operands(link);
        if let Some((index, _)) = chosen_index(builder.context, body, link) {
            operands[1] = chosen[chain.indices.iter().take_while(|known| known.0 != index).count()];
        }
        copier.copy_with(builder, link, &operands);
        result = (body[link].ty != Type::VOID).then(|| copier.value(link.into())).into_iter().collect();
    }
    result
}
