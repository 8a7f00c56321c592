//! `#include`: the search for a file, the stack of open files, and skipping a file that has `#pragma once` or an
//! include guard (the multiple-include optimisation).

use cranelift_entity::SecondaryMap;
use hilsa_base::{FileId, Reported, Span, Symbol, Warning, error};
use rustc_hash::FxHashMap;

use super::frozen::Event;
use super::paths::{self, directory_of};
use super::{Preprocessor, Sight, headers};
use crate::lexer::Lexer;
use crate::token::{Kind, Token};
use crate::{IncludeSource, Text, limits};

pub(super) struct OpenFile {
    file: FileId,
    /// Where to go on when this file ends.
    outer_lexer: Lexer,
    /// How many conditionals were open before this file.
    pub outer_conditionals: usize,
    pub saw_ifndef: bool,
}

/// When including a file again has no effect.
#[derive(Clone, Copy, Default)]
enum Exclusion {
    #[default]
    Never,
    /// It has `#pragma once`.
    Always,
    /// Its whole text is under an `#ifndef` of this macro.
    WhileDefined(Symbol),
}

#[derive(Default)]
pub(super) struct Files {
    /// Every path that has been tried.
    by_path: FxHashMap<String, Option<FileId>>,
    /// Every folder that a `..` has left, and what it points to if it is a link.
    links: FxHashMap<String, Option<String>>,
    exclusions: SecondaryMap<FileId, Exclusion>,
    /// The files that have `#pragma once`, by their length.
    once: FxHashMap<usize, Vec<FileId>>,
    included_bytes: usize,
}

impl Files {
    fn join(&mut self, source: &dyn IncludeSource, directory: &str, name: &str) -> String {
        paths::join(directory, name, &mut |folder| {
            self.links.entry(folder.to_owned()).or_insert_with(|| source.link_target(folder)).clone()
        })
    }
}

/// The fewest bytes that an inclusion counts as, so that the limit on bytes also bounds the number of inclusions.
const SMALLEST_INCLUSION: usize = 512;

impl Preprocessor<'_> {
    pub(super) fn open_main_file(&mut self, path: &str, text: Text) {
        let file = self.open_text(path, text);
        let path = self.files.join(self.context.includes, "", path);
        self.files.by_path.insert(path, Some(file));
    }

    pub(super) fn open_text(&mut self, path: &str, text: Text) -> FileId {
        let file = self.context.sources.add_file(path.to_owned(), text);
        self.open(file, Span::NONE);
        file
    }

    fn open(&mut self, file: FileId, directive: Span) {
        let text = self.context.sources.file(file).text.clone();
        self.files.included_bytes += text.len().max(SMALLEST_INCLUSION);
        if self.open_files.len() >= limits::INCLUDE_DEPTH {
            self.halt(directive, error::includes_too_deep(limits::INCLUDE_DEPTH));
        } else if self.files.included_bytes <= limits::INCLUDED_BYTES
            && let Some(base) = self.context.sources.add_inclusion(file, directive)
        {
            let outer_lexer = std::mem::replace(&mut self.lexer, Lexer::new(text, base));
            let outer_conditionals = self.conditionals.len();
            self.open_files.push(OpenFile { file, outer_lexer, outer_conditionals, saw_ifndef: false });
        } else {
            self.halt(directive, error::source_too_large(limits::INCLUDED_BYTES >> 20));
        }
    }

    /// Leaves the file that has ended. False if it was the main one.
    #[inline(never)]
    pub(super) fn close_file(&mut self) -> bool {
        let Some(closed) = self.open_files.pop() else { return false };
        self.close_segment(self.lexer.address());
        if let Some(span) = self.lexer.unclosed_comment.take() {
            self.error(span, error::unclosed_comment());
        }
        let warnings = self.lexer.take_warnings();
        self.warn_of(warnings);
        self.abandon_conditionals(closed.outer_conditionals);
        let has_outer = !self.open_files.is_empty();
        if has_outer {
            self.lexer = closed.outer_lexer;
        }
        has_outer
    }

    /// Reports what the lexers of the open files have found so far.
    pub(super) fn report_lexer_warnings(&mut self) {
        let lexers = self.open_files.iter_mut().map(|open| &mut open.outer_lexer).chain([&mut self.lexer]);
        let warnings: Vec<_> = lexers.flat_map(Lexer::take_warnings).collect();
        self.warn_of(warnings.into_iter());
    }

    /// The bytes of the open files that are still to be read.
    pub(super) fn unread(&self) -> usize {
        let lexers = self.open_files.iter().map(|open| &open.outer_lexer).chain([&self.lexer]);
        lexers.map(Lexer::bytes_left).sum()
    }

    pub(super) fn set_once(&mut self, span: Span) {
        let Some(&OpenFile { file, .. }) = self.open_files.last() else { return };
        if self.open_files.len() == 1 {
            self.warning(Warning::PragmaOnceOutsideHeader, span, "'#pragma once' is in the main file, not in a header");
        }
        self.files.exclusions[file] = Exclusion::Always;
        self.files.once.entry(self.context.sources.file(file).text.len()).or_default().push(file);
    }

    /// Whether it is a file with `#pragma once` under another name. Equal text is rare, so the disk is seldom asked.
    fn is_alias_of_once(&self, file: FileId) -> bool {
        let (sources, new) = (&self.context.sources, self.context.sources.file(file));
        let mut alike = self.files.once.get(&new.text.len()).into_iter().flatten().map(|&old| sources.file(old));
        alike.any(|old| old.text == new.text && self.context.includes.is_same_file(&old.path, &new.path))
    }

    pub(super) fn set_guard(&mut self, guard: Symbol) {
        if let Some(open) = self.open_files.last()
            && let exclusion @ Exclusion::Never = &mut self.files.exclusions[open.file]
        {
            *exclusion = Exclusion::WhileDefined(guard);
        }
    }

    pub(super) fn include(&mut self) -> Result<(), Reported> {
        let start = self.lexer.address();
        let (span, (name, is_angled)) = if let Some(header) = self.lexer.header_name() {
            let end = self.lexer.address();
            self.end_directive();
            (Span::new(end - header.0.len() as u32 - 2, end), header)
        } else {
            let written = self.line_tokens();
            let span = written.first().map_or(Span::new(start, start), |first| first.span);
            let tokens = self.expand_all(&written);
            (span, self.header_from_tokens(&tokens, span)?)
        };
        let Some(file) = self.search(&name, is_angled, span)? else {
            return Err(self.not_found(&name, is_angled, span));
        };
        self.sight(span, Sight::Include(file));
        match self.files.exclusions[file] {
            Exclusion::Always => {}
            Exclusion::WhileDefined(guard) if self.macros.is_defined(guard) => {}
            _ if self.is_alias_of_once(file) => self.files.exclusions[file] = Exclusion::Always,
            _ => self.open(file, span),
        }
        Ok(())
    }

    pub(super) fn has_include(&mut self, operand: &[Token], span: Span) -> Result<bool, Reported> {
        let (name, is_angled) = self.header_from_tokens(operand, span)?;
        let was_found = self.search(&name, is_angled, span)?.is_some();
        self.record(|| Event::HasInclude { name, is_angled, was_found });
        Ok(was_found)
    }

    fn header_from_tokens(&mut self, tokens: &[Token], span: Span) -> Result<(String, bool), Reported> {
        match tokens {
            [name] if name.kind == Kind::String => {
                Ok((name.spelling(self.context.names).trim_matches('"').to_owned(), false))
            }
            [open, name @ .., close] if open.kind == Kind::Less && close.kind == Kind::Greater => {
                Ok((self.spell(name), true))
            }
            _ => Err(self.error(span, error::expected_include_name())),
        }
    }

    /// The path of `name` at one step of its search: beside each open file, innermost first, and in the `-I`
    /// directories. For `<name>`, those directories come first.
    fn candidate(&mut self, name: &str, is_angled: bool, step: usize) -> Option<String> {
        let directories = &self.context.config.include_directories;
        let (open_count, total) = (self.open_files.len(), self.open_files.len() + directories.len());
        let first = if is_angled { open_count } else { 0 };
        let place = (first..total).chain(0..first).nth(step)?;
        let directory = match place.checked_sub(open_count) {
            Some(index) => &directories[index],
            None => directory_of(&self.context.sources.file(self.open_files[open_count - 1 - place].file).path),
        };
        Some(self.files.join(self.context.includes, directory, name))
    }

    pub(super) fn search(&mut self, name: &str, is_angled: bool, span: Span) -> Result<Option<FileId>, Reported> {
        let mut found = (0..).map_while(|step| self.candidate(name, is_angled, step).map(|path| self.load(path, span)));
        Ok(found.find_map(Result::transpose).transpose()?.or_else(|| self.built_in_header(name)))
    }

    /// It is no dependency of the output, since no file holds it.
    fn built_in_header(&mut self, name: &str) -> Option<FileId> {
        let (path, text) = headers::find(name)?;
        let known = self.files.by_path.get(&path).copied().flatten();
        let file = known.unwrap_or_else(|| self.context.sources.add_file(path.clone(), text.into()));
        self.files.by_path.insert(path, Some(file));
        Some(file)
    }

    #[cold]
    fn not_found(&mut self, name: &str, is_angled: bool, span: Span) -> Reported {
        let paths: Vec<_> = (0..).map_while(|step| self.candidate(name, is_angled, step)).collect();
        let near = paths.iter().find_map(|path| self.context.includes.find_in_other_case(path));
        let error =
            near.map_or_else(|| error::include_not_found(name), |near| error::include_in_other_case(name, near));
        if self.context.config.is_observed { self.error(span, error) } else { self.halt(span, error) }
    }

    fn load(&mut self, path: String, span: Span) -> Result<Option<FileId>, Reported> {
        if let Some(&known) = self.files.by_path.get(&path) {
            return Ok(known);
        } else if headers::is_built_in(&path) {
            return Ok(None);
        }
        let text = self.context.includes.load(&path);
        let text = text.map_err(|reason| self.halt(span, error::unreadable_include(&path, reason)))?;
        let file = text.map(|text| self.context.sources.add_file(path.clone(), text));
        self.directives.included.extend(file);
        self.files.by_path.insert(path, file);
        Ok(file)
    }
}
