//! Where [each resource of an array is a variable of its own](crate::features::flattens_resources), no index can choose
//! one. So the instruction that uses the handle is repeated for each resource, in a switch.
//!
//! ```text
//! h = load (access textures, i)            x = switch i
//! x = fetch h, p                     =>      case 0: fetch (load (access textures, 0)), p
//!                                            case 1: fetch (load (access textures, 1)), p
//!                                            default: 0
//! ```

use hilsa_base::config::FlowHint;
use hilsa_ir::{Body, Builder, Context, Copier, Folding, InstId, Op, Scalar, Type, Value, Values};
use rustc_hash::FxHashMap;

/// The most copies of all uses in one function. Past this, a use is left as it is, and the emitter refuses it.
const MAX_COPIES: u32 = 1 << 16;

/// The instructions that lead from run-time indices to a handle, or to a pointer to or into one.
#[derive(Default)]
struct Chain {
    /// In the order of the body.
    links: Vec<InstId>,
    /// Each index, with the length of the shortest array that it indexes.
    indices: Vec<(Value, u32)>,
    /// Whether it ends in a read whose status is wanted.
    has_status: bool,
}

impl Chain {
    fn add_index(&mut self, (index, length): (Value, u32)) {
        match self.indices.iter_mut().find(|known| known.0 == index) {
            Some(known) => known.1 = known.1.min(length),
            None => self.indices.push((index, length)),
        }
    }

    fn copies(&self) -> u32 {
        self.indices.iter().fold(1, |product, index| product.saturating_mul(index.1))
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
    let reads = body.ids().filter(|&id| body[id].op == Op::Status).map(|id| body.operands(id)[0]);
    // For each read whose status is wanted, that status once the read has been repeated.
    let mut statuses: FxHashMap<Value, Option<Value>> = reads.map(|read| (read, None)).collect();
    let mut budget = MAX_COPIES;
    let (mut builder, mut copier) = (Builder::with_capacity(context, Folding::Fast, body.len()), Copier::new(body));
    let mut chains = FxHashMap::<InstId, Chain>::default();
    for (id, inst) in body.insts() {
        copier.copy_records(&mut builder, id);
        let mut chain = Chain::default();
        for earlier in body.operands(id).iter().filter_map(|operand| chains.get(&operand.as_inst()?)) {
            chain.links.extend(&earlier.links);
            earlier.indices.iter().for_each(|&index| chain.add_index(index));
        }
        chosen_index(builder.context, body, id).into_iter().for_each(|index| chain.add_index(index));
        chain.links.push(id);
        let types = &builder.context.types;
        let is_link = types.pointee(inst.ty).is_some() || types.resource(inst.ty).is_some();
        if let (Op::Status, [read]) = (inst.op, body.operands(id))
            && let Some(status) = statuses[read]
        {
            copier.replace(id, status);
        } else if chain.indices.is_empty() {
            copier.copy(&mut builder, id);
        } else if is_link {
            chains.insert(id, chain);
        } else if let Some(left) = budget.checked_sub(chain.copies()).filter(|_| builder.is_reachable()) {
            (budget, chain.has_status) = (left, statuses.contains_key(&id.into()));
            let result = repeat(&mut builder, &mut copier, &chain, &mut Values::new());
            result.first().into_iter().for_each(|&value| copier.replace(id, value));
            statuses.entry(id.into()).and_modify(|status| *status = result.get(1).copied());
        } else {
            chain.links.iter().for_each(|&link| copier.copy(&mut builder, link));
        }
    }
    builder.finish()
}

/// Copies a chain that ends in a use, once for each value of the indices that are not yet `chosen`. Gives the use's
/// result and then its status, where it has them.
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
    let types = ty.into_iter().chain(chain.has_status.then_some(Type::U32));
    let zeros: Values = types.map(|ty| builder.context.zero(ty)).collect();
    builder.case(&[]);
    builder.exit(region, &zeros);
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
    if chain.has_status {
        result.push(builder.emit(Op::Status, Type::U32, &result));
    }
    result
}
