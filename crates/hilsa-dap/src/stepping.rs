//! Where a step ends.

use hilsa_run::debug::Stop;

/// What the shader runs until, if it meets no breakpoint or fault.
#[derive(Clone, Copy)]
pub enum Goal {
    End,
    /// The next statement of any thread, with the reason to give for stopping.
    Anywhere(&'static str),
    /// The next line of one thread that has at most so many frames. If its group ends first, the next group's start.
    Step {
        group: u32,
        lane: usize,
        deepest: usize,
    },
}

impl Goal {
    /// The lane that has reached it, and the reason.
    pub fn reached(self, stop: &Stop, begins_line: bool) -> Option<(usize, &'static str)> {
        let first_active = || stop.lanes().find(|&lane| stop.is_active(lane));
        match self {
            Goal::End => None,
            Goal::Anywhere(reason) => Some((first_active()?, reason)),
            Goal::Step { group, .. } if group != stop.group() => Some((first_active()?, "step")),
            Goal::Step { lane, deepest, .. } => {
                (begins_line && stop.is_active(lane) && stop.depth() <= deepest).then_some((lane, "step"))
            }
        }
    }
}

/// The present line of each frame, so that a line of several statements stops only once each time that it runs.
#[derive(Default)]
pub struct Trail {
    group: u32,
    /// Each line, with the columns of the statements that have begun on it.
    frames: Vec<(u32, Vec<u32>)>,
}

impl Trail {
    /// Notes a statement, and says whether it is not merely another one on the same line.
    pub fn begins_line(&mut self, stop: &Stop) -> bool {
        let (Some(place), depth) = (stop.place(), stop.depth().max(1)) else { return false };
        if std::mem::replace(&mut self.group, stop.group()) != stop.group() {
            self.frames.clear();
        }
        self.frames.resize_with(depth, Default::default);
        let (line, columns) = &mut self.frames[depth - 1];
        let begins = std::mem::replace(line, place.line) != place.line || columns.contains(&place.column);
        if begins {
            columns.clear();
        }
        columns.push(place.column);
        begins
    }
}
