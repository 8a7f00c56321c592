//! Errors in running a shader on the CPU.

errors! {
    codes 2500..=2599;

    // What cannot be run.
    2501 cpu_stage(stage) = "a {stage} shader cannot be run on the CPU, which takes compute and pixel shaders";
    2502 cpu_lacks(feature) = "{feature} cannot be run on the CPU";
    2503 cpu_limit(limit, things) = "this run passes the limit of {limit} {things}";
    2504 cpu_wave_size(size) = "a wave cannot have {size} lanes; it has 4, 8, 16, 32, 64 or 128";
    2505 descriptor_missing(resource) = "nothing is bound to '{resource}'";
    2506 descriptor_unsuitable(resource, needed) = "what is bound to '{resource}' is not a {needed}";

    // Undefined behaviour.
    2520 undefined_branch() = "an uninitialized value decides this condition";
    2521 undefined_address() = "an uninitialized value decides this address";
    2522 undefined_store() = "an uninitialized value is stored to a resource";
    2523 index_outside(index, length) = "index {index} is out of bounds, since the length is {length}";
    2524 data_race(memory, access, other) = "data race on '{memory}': this {access} is not ordered with another thread's {other}";
    2525 barrier_divergent(reached, threads) = "only {reached} of the group's {threads} threads reach this barrier";
    2526 lane_inactive(lane) = "this reads lane {lane}, which is not active";
    2527 derivative_divergent() = "this takes a derivative, but not every thread of the quad is here";
    2528 resource_index_divergent(resource, first, second) = "the index of '{resource}' is both {first} and {second} \
        in one wave, so it needs 'NonUniformResourceIndex'";
    2529 step_limit(limit) = "this loop has not ended after {limit} steps";

    // What the user asked to be told.
    2540 assertion_failed() = "assertion failed";
    2541 assertion_failed_with(values) = "assertion failed, with {values}";
    2542 not_finite(result, operands) = "this makes {result} from {operands}";
}
