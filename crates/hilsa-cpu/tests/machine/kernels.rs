//! The vectorised kernels give the bits that the evaluator does.

use hilsa_base::Config;
use hilsa_base::config::Denormals;
use hilsa_cpu::Options;
use hilsa_ir::Scalar::{Bool, F32, I32, U32};
use hilsa_ir::{Module, Op, Scalar};

use crate::{buffers, run, words};

/// Each with both signs, as an integer and as a float.
const EDGES: [f64; 16] = [
    0.0,
    1e-42,
    0.25,
    0.5,
    0.75,
    1.0,
    1.5,
    2.5,
    3.0,
    31.0,
    33.0,
    8388607.5,
    8388609.0,
    2147483648.0,
    f64::INFINITY,
    f64::NAN,
];

fn check(name: &str, op: Op, from: Scalar, to: Scalar, arity: usize) {
    let edges: Vec<_> = EDGES.iter().flat_map(|&edge| [edge, -edge]).map(|edge| from.encode(edge)).collect();
    let (operands, [from_name, to_name]) = (["%a", "%a, %b"][arity - 1], [from, to].map(Scalar::name));
    let text = format!(
        "global @a: structured_buffer<{from_name}, read> = resource({{}})
         global @out: structured_buffer<{to_name}, read_write> = resource({{}})
         global @id: uint3 = input({{ system_value = dispatch_thread_id, point = compute_in }})
         entry_point {{ name = \"main\", stage = compute, function = &main, threads = (32, 32, 1) }}
         function &main: entry () -> void
           %id: uint3 = load @id
           %x: uint = extract(0) %id
           %y: uint = extract(1) %id
           %in: structured_buffer<{from_name}, read> = load @a
           %at_x: *{from_name} = element %in, %x
           %at_y: *{from_name} = element %in, %y
           %a: {from_name} = load %at_x
           %b: {from_name} = load %at_y
           %result: {to_name} = {name} {operands}
           %index: uint = mad %y, 32u, %x
           %out: structured_buffer<{to_name}, read_write> = load @out
           %place: *{to_name} = element %out, %index
           store %place, %result
           return"
    );
    let mut module = Module::parse(&text).unwrap_or_else(|fault| panic!("{}: {}\n{text}", fault.line, fault.message));
    let mut config = Config::default();
    config.dxil.denormals = Denormals::Preserve;
    let mut resources = buffers(&module, edges.len().pow(2));
    resources.buffers[0] = edges.iter().flat_map(|&edge| (edge as u32).to_le_bytes()).collect();
    assert_eq!(hilsa_cpu::run(&mut module, &config, &mut resources, &Options::default()).fault, None);
    for (index, found) in words(&resources.buffers[2]).into_iter().enumerate() {
        let operands = [edges[index % edges.len()], edges[index / edges.len()], 0];
        assert_eq!(Some(found.into()), op.evaluate(from, to, operands), "{name} of {from:?} {operands:x?}");
    }
}

#[test]
fn each_kernel_agrees_with_the_evaluator_at_every_pair_of_edges() {
    use Op::*;
    let numbers = &[F32, I32, U32][..];
    let rows: [(&[Op], &[Scalar], usize); 8] = [
        (&[Add, Sub, Mul, Div, Rem, Min, Max, Lt, Le], numbers, 2),
        (&[Eq, Ne], &[F32, I32, U32, Bool], 2),
        (&[And, Or, Xor], &[I32, U32, Bool], 2),
        (&[Shl, Shr], &[I32, U32], 2),
        (&[Not], &[I32, U32, Bool], 1),
        (&[Neg, Abs], numbers, 1),
        (&[Saturate, Floor, Ceil, Trunc, Round, Frac, Sqrt, Rsqrt, Exp, Exp2, Log, Log2, Sin, Cos], &[F32], 1),
        (&[CountBits], &[U32], 1),
    ];
    for (ops, scalars, arity) in rows {
        for (&op, &scalar) in ops.iter().flat_map(|op| scalars.iter().map(move |scalar| (op, scalar))) {
            let name = format!("{op:?}").replace("Bits", "_bits").to_lowercase();
            check(&name, op, scalar, if matches!(op, Eq | Ne | Lt | Le) { Bool } else { scalar }, arity);
        }
    }
    for from in [F32, I32, U32, Bool] {
        [F32, I32, U32, Bool]
            .into_iter()
            .filter(|&to| to != from)
            .for_each(|to| check("convert", Convert, from, to, 1));
    }
}

#[test]
fn each_estimate_agrees_with_the_evaluator_from_a_thousandth_to_four_million() {
    for op in [Op::Exp, Op::Exp2, Op::Log, Op::Log2, Op::Sin, Op::Cos] {
        let source = format!(
            "RWStructuredBuffer<float> In, Out;
             [numthreads(256, 1, 1)] void main(uint i : SV_DispatchThreadID) {{
               In[i] = asfloat(0x3a800000 + i * 16381 | i << 31);
               Out[i] = {}(In[i]);
             }}",
            format!("{op:?}").to_lowercase()
        );
        let buffers = run(&source, 1 << 14, &Options { size: [64, 1, 1], checks: false, ..Options::default() }).1;
        for (&input, &found) in buffers[0].iter().zip(&buffers[2]) {
            let exact = op.evaluate(F32, F32, [input.into(), 0, 0]).unwrap() as u32;
            assert_eq!(found, if f32::from_bits(exact).is_subnormal() { 0 } else { exact }, "{op:?} of {input:#x}");
        }
    }
}

#[test]
fn arithmetic_flushes_subnormals_and_has_one_nan_but_a_move_keeps_any_bits() {
    let source = "RWStructuredBuffer<float> Out;
        [numthreads(1, 1, 1)] void main() {
          float tiny = asfloat(asuint(Out[0]) + 0x80400000), odd = asfloat(asuint(Out[0]) + 0xffc01234), x = 1e-30;
          for (int i = 0; i < 2; i++) x = i ? x * 1e-10 : x;
          Out[0] = tiny * 1e30; Out[1] = x; Out[2] = odd + 1; Out[3] = tiny; Out[4] = x < 1 ? -odd : 0;
        }";
    assert_eq!(run(source, 5, &Options::default()).1[0], [0x8000_0000, 0, 0x7fc0_0000, 0x8040_0000, 0x7fc0_1234]);
}
