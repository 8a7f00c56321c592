//! Outputs that would replace a text file. A later job might include that file, so they are held back until every
//! job has been compiled.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::failure::Failure;
use crate::job::File;

/// Beyond so many bytes, they are held in an anonymous temporary file.
const MOST_IN_MEMORY: usize = 16 << 20;

pub struct Held {
    bytes: Mutex<SpooledTempFile>,
    /// The path of each file of each job, and where its bytes are.
    jobs: Vec<Vec<(String, Range<u64>)>>,
}

impl Default for Held {
    fn default() -> Held {
        Held { bytes: SpooledTempFile::new(MOST_IN_MEMORY).into(), jobs: Vec::new() }
    }
}

impl Held {
    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// After a failure, nothing can be released.
    pub fn add(&mut self, files: Vec<File>) -> Result<(), Failure> {
        let held = self.bytes.get_mut().unwrap_or_else(PoisonError::into_inner);
        let hold = |File { path, bytes }| {
            let start = held.stream_position()?;
            held.write_all(&bytes).map(|()| (path, start..start + bytes.len() as u64))
        };
        self.jobs.push(files.into_iter().map(hold).collect::<io::Result<_>>().map_err(cannot_hold)?);
        Ok(())
    }

    /// The files of a job, once all have been added.
    pub fn release(&self, job: usize) -> Result<Vec<File>, Failure> {
        let mut held = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let read = |(path, place): &(String, Range<u64>)| {
            let mut bytes = vec![0; (place.end - place.start) as usize];
            held.seek(SeekFrom::Start(place.start))?;
            held.read_exact(&mut bytes).map(|()| File { path: path.clone(), bytes })
        };
        self.jobs[job].iter().map(read).collect::<io::Result<_>>().map_err(cannot_hold)
    }
}

fn cannot_hold(error: io::Error) -> Failure {
    Failure::refuse(format!("cannot keep outputs in the folder for temporary files: {error}"))
}
