//! Times the steps of a compile, for `--time-passes`.

use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct Stopwatch {
    /// When the current step began. `None` unless times were asked for: some platforms have no clock.
    started: Option<Instant>,
    pub laps: Vec<(&'static str, Duration)>,
}

impl Stopwatch {
    pub fn start(&mut self) {
        self.started = Some(Instant::now());
    }

    /// Ends a turn of the step called `name`, and begins the next.
    pub fn lap(&mut self, name: &'static str) {
        if let Some(started) = self.started {
            match self.laps.iter_mut().find(|lap| lap.0 == name) {
                Some(lap) => lap.1 += started.elapsed(),
                None => self.laps.push((name, started.elapsed())),
            }
            self.start();
        }
    }
}
