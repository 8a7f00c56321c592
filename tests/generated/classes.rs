//! All 1,024 masks of `__builtin_isfpclass`, and the four named tests, at the edges of every class of float.

use super::scalar::{DOUBLE, FLOAT, HALF, Scalar};
use super::{Recipe, join, recipe};
use crate::case::Target;

const NORMAL: u32 = 0x108;
const NAMED_TESTS: [(&str, u32); 4] = [("isnan", 0x003), ("isinf", 0x204), ("isfinite", 0x1f8), ("isnormal", NORMAL)];

pub fn recipes() -> impl Iterator<Item = Recipe> {
    [(HALF, 10), (FLOAT, 23), (DOUBLE, 52)].into_iter().flat_map(|(ty, fraction_bits)| {
        Target::BOTH.map(|target| Recipe {
            only: Some(target),
            ..recipe(format!("classes/{}", ty.name), move || write(ty, fraction_bits, target))
        })
    })
}

/// The bits of the least and greatest member of each class, with the class's bit in a mask.
fn samples(ty: Scalar, fraction_bits: u32) -> Vec<(u64, u32)> {
    let (sign, normal) = (1 << (ty.bits - 1), 1 << fraction_bits);
    let (infinity, quiet) = (sign - normal, normal >> 1);
    let numbers = [(0, 6), (1, 7), (normal - 1, 7), (normal, 8), (infinity - 1, 8), (infinity, 9)];
    let not_numbers = [(infinity + 1, 0), (infinity + quiet - 1, 0), (infinity + quiet, 1), (sign - 1, 1)];
    let signed = numbers.into_iter().flat_map(|(bits, class)| [(bits, class), (bits | sign, 11 - class)]);
    signed.chain(not_numbers.into_iter().flat_map(|(bits, class)| [(bits, class), (bits | sign, class)])).collect()
}

fn literal(ty: Scalar, bits: u64) -> String {
    match ty.bits {
        16 => format!("asfloat16(uint16_t({bits:#x}))"),
        32 => format!("asfloat({bits:#x}u)"),
        _ => format!("asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
    }
}

/// A test in HLSL, and the mask of the thread's classes for which it holds.
type Test = (String, u32);

fn write(ty: Scalar, fraction_bits: u32, target: Target) -> String {
    let samples = samples(ty, fraction_bits);
    let call = |operand: &str, mask: u32| format!("__builtin_isfpclass({operand}, {mask})");
    let mut tests: Vec<Test> = (0..1024).map(|mask| (call("x", mask), mask)).collect();
    tests.extend((0..1024).step_by(33).map(|mask| (call("v", mask) + ".y", mask)));
    // The named tests convert a double to a float first.
    for (name, mask) in NAMED_TESTS.into_iter().filter(|_| ty != DOUBLE) {
        tests.extend([(format!("{name}(x)"), mask), (format!("{name}(v).y"), mask), (format!("{name}(m)._21"), mask)]);
    }
    // The translator that executes DXIL lacks `IsNormal`.
    tests.retain(|&(_, mask)| (ty, target, mask) != (FLOAT, Target::Dxil, NORMAL));
    for &(bits, class) in &samples {
        let folded = [1 << class, 1023 ^ 1 << class].map(|mask| call(&literal(ty, bits), mask));
        tests.extend(folded.into_iter().zip([1023, 0]));
    }
    let line = |(index, group): (usize, &[Test])| {
        let terms = group.iter().zip(0..).map(|((test, _), bit)| format!("uint({test}) << {bit}"));
        let word = |class: u32| group.iter().zip(0..).map(|((_, mask), bit)| (mask >> class & 1) << bit).sum::<u32>();
        let words = samples.iter().map(|&(_, class)| format!("{:#x}", word(class)));
        format!(
            "  Out[thread + {}] = {}; //@ out u1 uint: {}\n",
            index * samples.len(),
            join(terms, " | "),
            join(words, " ")
        )
    };
    format!(
        "//@ args: -T cs_6_2 -enable-16bit-types\n//@ in t0 {name}: {}\n\
         StructuredBuffer<{name}> In : register(t0);\nRWStructuredBuffer<uint> Out : register(u1);\n\n\
         [numthreads({}, 1, 1)]\nvoid main(uint thread : SV_GroupIndex) {{\n  {name} x = In[thread];\n  \
         {name}3 v = {{1, x, In[0]}};\n  {name}2x2 m = {{0, 1, x, 2}};\n{}}}\n",
        join(samples.iter().map(|(bits, _)| format!("{bits:#x}")), " "),
        samples.len(),
        join(tests.chunks(32).enumerate().map(line), ""),
        name = ty.name,
    )
}
