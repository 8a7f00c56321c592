//! The outcome is the same on any number of cores.

use hilsa_cpu::{Options, Outcome};

const GROUPS: u32 = 150;
const THREADS: usize = 64 * GROUPS as usize;

fn on_each_number_of_cores(body: &str, checks: bool) -> (Outcome, Vec<Vec<u32>>) {
    let source = format!(
        "RWStructuredBuffer<uint> A; AppendStructuredBuffer<uint> B;
         [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {{ {body} }}"
    );
    let options =
        |cores| Options { size: [GROUPS, 1, 1], checks, cores, counts_statements: true, ..Options::default() };
    let [(alone, expected), others @ ..] = [1, 2, 7].map(|cores| crate::run(&source, THREADS, &options(cores)));
    for (outcome, buffers) in others {
        assert_eq!((&outcome.fault, &outcome.statements), (&alone.fault, &alone.statements), "{body}");
        assert!(buffers == expected, "{body}");
    }
    (alone, expected)
}

#[test]
fn groups_that_share_nothing() {
    let (outcome, buffers) = on_each_number_of_cores("A[i] += i * i;", true);
    assert!(outcome.fault.is_none() && (0..).zip(&buffers[0]).all(|(i, &square)| square == i * i));
    assert_eq!(outcome.statements[0].1, THREADS as u64);
}

#[test]
fn atomics_and_counters_go_in_the_order_of_the_threads() {
    let body = "uint old; InterlockedAdd(A[0], 1, old); if (old % 3 == 0) B.Append(i);";
    let (outcome, buffers) = on_each_number_of_cores(body, true);
    assert_eq!((outcome.fault, buffers[0][0], buffers[3][0]), (None, THREADS as u32, THREADS as u32 / 3));
    assert!((0..).zip(&buffers[2][..THREADS / 3]).all(|(index, &thread)| thread == 3 * index));
}

#[test]
fn atomics_whose_results_are_not_used() {
    let body =
        "InterlockedAdd(A[i % 5], 2); InterlockedMax(A[5], i); InterlockedXor(A[6], i * i); InterlockedAdd(A[6], i);";
    let (outcome, buffers) = on_each_number_of_cores(body, true);
    assert_eq!((outcome.fault, buffers[0][4], buffers[0][5]), (None, THREADS as u32 / 5 * 2, THREADS as u32 - 1));
}

#[test]
fn a_race_between_groups_is_the_same_fault_or_the_same_result() {
    for body in ["A[i] = i + 1; if (i == 9000) A[0] = A[77];", "A[i] = i ? A[(i + 7001) % 9600] + i : 0;"] {
        assert!(on_each_number_of_cores(body, true).0.fault.unwrap().error.message().starts_with("data race"));
        assert_eq!(on_each_number_of_cores(body, false).0.fault, None);
    }
}
