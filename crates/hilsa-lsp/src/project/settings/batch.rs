//! The jobs of a batch file, by their sources.

use hilsa::command::{self, Line, Setting};
use rustc_hash::FxHashMap;

use super::reader::{self, Problem, Reader};
use crate::project::{files, paths};

/// How many of the jobs that one line stands for are looked at.
const MOST_JOBS: u64 = 4096;

/// Which of a line's jobs are wanted.
#[derive(Clone, Copy)]
pub enum Extent {
    /// The first and the last, between which a switch is both off and on.
    Ends,
    All,
}

#[derive(Default)]
pub struct Batch {
    folder: String,
    lines: FxHashMap<String, Vec<Line>>,
}

impl Batch {
    /// The batch is taken to be run in `folder`.
    pub fn read(reader: &mut Reader, path: &str, folder: &str) -> Result<Batch, String> {
        let mut batch = Batch { folder: folder.to_owned(), lines: FxHashMap::default() };
        for (number, text) in command::numbered_lines(reader.required(path)?.text()) {
            if let Err(reason) = batch.add(reader, text) {
                reader.report(Problem::at(path, number, reason));
            }
        }
        Ok(batch)
    }

    pub fn shaders(&self) -> impl Iterator<Item = &String> {
        self.lines.keys()
    }

    pub fn jobs_of(&self, shader: &str, extent: Extent) -> Vec<Vec<Setting>> {
        let lines = self.lines.get(shader).into_iter().flatten();
        let jobs = lines.flat_map(|line| numbers(line, extent).map(|number| line.permutation(number)));
        jobs.filter_map(|words| Some(reader::parse(&words, true, &self.folder).ok()?.flags)).collect()
    }

    fn add(&mut self, reader: &mut Reader, text: &str) -> Result<(), String> {
        let words = command::split(text)?;
        // A switch that chooses the source or a response file makes each job a line of its own.
        let line = Line::new(words.clone());
        let mut sources = |words: &[String]| {
            Ok::<_, String>(reader::parse(&reader.expand(words, &self.folder)?, true, &self.folder)?.sources)
        };
        let ends: Vec<_> =
            numbers(&line, Extent::Ends).map(|at| sources(&line.permutation(at))).collect::<Result<_, _>>()?;
        let varies = ends.first() != ends.last() || words.iter().any(|it| it.starts_with('@') && it.contains('{'));
        let lines =
            if varies { numbers(&line, Extent::All).map(|at| line.permutation(at)).collect() } else { vec![words] };
        for words in lines {
            let line = Line::new(reader.expand(&words, &self.folder)?);
            if let [source] = &reader::parse(&line.permutation(0), true, &self.folder)?.sources[..] {
                self.lines.entry(files::real_path(&paths::join(&self.folder, source))).or_default().push(line);
            }
        }
        Ok(())
    }
}

fn numbers(line: &Line, extent: Extent) -> impl Iterator<Item = u64> + use<> {
    let last = line.count().map_or(u64::MAX, |count| count - 1);
    let before_last = match extent {
        Extent::Ends => 1,
        Extent::All => MOST_JOBS - 1,
    };
    (0..last.min(before_last)).chain([last])
}
