//! What a debugger sees.

use std::ops::ControlFlow;

use hilsa::cpu::Lowered;
use hilsa_cpu::{Frame, Options, Pause};

const SOURCE: &str = "
RWStructuredBuffer<uint> Out;
uint twice(uint x) { return 2 * x; }
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint2 v;
  v.x = i + 5;
  { uint gone = 1; }
  if (i == 1) v.x = twice(v.x);
  Out[i] = v.x;
}";

fn describe(pause: &Pause, lane: usize) -> Vec<String> {
    let describe = |frame: Frame| {
        let name = |id| &pause.module().context.debug.variables[id].name;
        frame.variables.iter().fold(frame.function, |text, it| format!("{text} {}={:?}", name(it.id), it.scalars))
    };
    pause.stack(lane).into_iter().map(describe).collect()
}

#[test]
fn each_lane_has_its_own_stack_and_its_variables_can_be_set() {
    let Lowered { mut module, config, .. } = crate::lower(SOURCE);
    let (mut resources, mut seen) = (crate::buffers(&module, 2), Vec::new());
    let outcome = hilsa_cpu::debug(&mut module, &config, &mut resources, &Options::default(), &mut |pause| {
        if pause.depth() == 2 {
            seen.extend([describe(pause, 0), describe(pause, 1)]);
            assert!(!pause.is_active(0) && pause.write(0, pause.stack(0)[0].variables[1].id, &[Some(40)]));
        }
        ControlFlow::Continue(())
    });
    let waiting = ["main i=[Some(0)] v=[Some(5), None]"];
    assert_eq!(seen, [&waiting[..], &["twice x=[Some(6)]", "main i=[Some(1)] v=[Some(6), None]"]]);
    assert_eq!((outcome.fault, crate::words(&resources.buffers[0])), (None, vec![40, 12]));
}
