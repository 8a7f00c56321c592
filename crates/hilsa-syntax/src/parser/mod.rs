//! A recursive-descent parser. Where the grammar is ambiguous it looks ahead and uses what it knows of the names in
//! scope, so it backtracks only after an error. This file holds the parser's state and its cursor.
//!
//! The grammar is that of C++ (<https://eel.is/c++draft/gram>), with HLSL's modifiers, attributes and annotations.

mod annotations;
mod braces;
mod declarations;
mod declarators;
mod effects;
mod expressions;
mod functions;
mod lookahead;
mod names;
mod paths;
mod records;
mod recovery;
mod statements;
mod templates;
mod types;
mod warnings;

use braces::Repair;
use bumpalo::Bump;
use hilsa_base::config::HlslVersion;
use hilsa_base::{Config, Span, Symbol, error, sym};
use names::{Meaning, Summaries};
use records::DeferredBody;
use rustc_hash::FxHashSet;

use crate::ast::{Declaration, Identifier, Statement};
use crate::literal::Number;
use crate::lookup::{Scopes, Tables};
use crate::preprocessor::Preprocessor;
use crate::token::{Kind, Token};
use crate::{Directives, limits};

/// How many tokens are asked of the preprocessor at a time.
const BATCH: usize = 64;
/// How many tokens are parsed before the checker takes its turn: few enough that their trees are still in the cache.
const TOKENS_AT_ONCE: usize = 1024;

/// All that the parser reads of the configuration.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Settings {
    version: HlslVersion,
    native_16bit_types: bool,
    has_dx_namespace: bool,
}

impl Settings {
    fn of(config: &Config) -> Settings {
        let has_dx_namespace = config.profile.model >= hilsa_base::ShaderModel(9);
        Settings { version: config.version, native_16bit_types: config.native_16bit_types, has_dx_namespace }
    }
}

/// The parser's state between two declarations at the top level. Threads can share it, and a clone copies no entries.
#[derive(Clone)]
pub struct FrozenParser {
    settings: Settings,
    tables: Tables<Meaning, (), ()>,
    summaries: Summaries,
}

impl FrozenParser {
    /// Whether the declarations so far would have been parsed alike with `config`.
    pub fn is_valid_for(&self, config: &Config) -> bool {
        self.settings == Settings::of(config)
    }
}

pub struct Parser<'a, 'c> {
    arena: &'a Bump,
    settings: Settings,
    preprocessor: Preprocessor<'c>,
    /// From the start of the current declaration in a namespace to somewhat past the current token.
    tokens: Vec<Token>,
    /// How many earlier tokens have been dropped from `tokens`.
    forgotten: usize,
    position: usize,
    /// `tokens[position]`.
    token: Token,
    /// The span of the token before.
    previous: Span,
    scopes: Scopes<Meaning>,
    summaries: Summaries,
    depth: u32,
    /// How many template argument lists are open within the innermost brackets. In such a list, `>` is no operator.
    open_angles: u32,
    /// The elements so far of the lists being parsed, the innermost list's last.
    declarations: Vec<Declaration<'a>>,
    statements: Vec<Statement<'a>>,
    deferred_bodies: Vec<DeferredBody>,
    /// The names of the parameters of the templates that are being declared.
    template_parameters: Vec<Symbol>,
    /// The values of recent numbers, each at an index that its symbol gives. A shader repeats a few many times.
    numbers: [Option<(Symbol, Number)>; 64],

    // For errors. Places in the tokens are as `tokens_passed` counts them.
    /// Whether the current statement has had a syntax error. `recovery.rs` says what follows from that.
    is_recovering: bool,
    /// The start of the span of each error so far.
    error_places: FxHashSet<u32>,
    /// The place of the statement or declaration that was started last.
    statement_start: usize,
    /// The last place at which a closing bracket was missing.
    unclosed_at: usize,
    rewound_from: usize,
    repair: Repair,
    /// How many more `{` than `}` the input has. They are counted when a repair is first considered.
    missing_braces: Option<usize>,
    /// How many namespaces and `cbuffer`s the cursor is in.
    open_namespaces: usize,
}

impl<'a, 'c> Parser<'a, 'c> {
    pub fn new(arena: &'a Bump, preprocessor: Preprocessor<'c>) -> Parser<'a, 'c> {
        let settings = Settings::of(preprocessor.context.config);
        let (tables, summaries) = names::predeclared(settings);
        Parser::resume(arena, preprocessor, FrozenParser { settings, tables, summaries })
    }

    /// Parses what `preprocessor` yields as the continuation of what `prefix` has parsed.
    pub fn resume(arena: &'a Bump, preprocessor: Preprocessor<'c>, prefix: FrozenParser) -> Parser<'a, 'c> {
        let mut parser = Parser {
            arena,
            settings: prefix.settings,
            preprocessor,
            tokens: Vec::with_capacity(16 * BATCH),
            forgotten: 0,
            position: 0,
            token: Token::end(Span::NONE),
            previous: Span::NONE,
            scopes: Scopes::new(prefix.tables, ()),
            summaries: prefix.summaries,
            depth: 0,
            open_angles: 0,
            declarations: Vec::new(),
            statements: Vec::new(),
            deferred_bodies: Vec::new(),
            template_parameters: Vec::new(),
            numbers: [None; _],
            is_recovering: false,
            error_places: FxHashSet::default(),
            statement_start: 0,
            unclosed_at: 0,
            rewound_from: 0,
            repair: Repair::Done,
            missing_braces: None,
            open_namespaces: 0,
        };
        parser.seek(0);
        parser
    }

    /// Ends at the current boundary between declarations. The tokens that have been read ahead are dropped.
    pub fn freeze(mut self) -> (FrozenParser, Preprocessor<'c>) {
        self.summaries.freeze();
        let frozen = FrozenParser { settings: self.settings, tables: self.scopes.freeze(), summaries: self.summaries };
        (frozen, self.preprocessor)
    }

    /// What the next declaration at the top level declares. `None` at the end, and once reading has halted.
    pub fn next_declaration(&mut self) -> Option<&'a [Declaration<'a>]> {
        self.declarations_over(1)
    }

    /// The same for the next few declarations.
    pub fn next_declarations(&mut self) -> Option<&'a [Declaration<'a>]> {
        self.declarations_over(TOKENS_AT_ONCE)
    }

    /// Parses declarations until it has passed at least `token_count` tokens.
    fn declarations_over(&mut self, token_count: usize) -> Option<&'a [Declaration<'a>]> {
        let start = self.tokens_passed();
        while self.token.kind != Kind::End && self.tokens_passed() - start < token_count {
            if self.token.kind == Kind::CloseBrace {
                self.error(self.token.span, error::unmatched_brace());
                self.advance();
            } else {
                self.namespace_member();
            }
        }
        (self.tokens_passed() > start && !self.preprocessor.has_halted()).then(|| self.take_declarations(0))
    }

    /// How many tokens lie before the cursor.
    pub fn tokens_passed(&self) -> usize {
        self.forgotten + self.position
    }

    pub fn arena(&self) -> &'a Bump {
        self.arena
    }

    pub fn preprocessor(&mut self) -> &mut Preprocessor<'c> {
        &mut self.preprocessor
    }

    /// Reads any declarations that are left.
    pub fn into_directives(mut self) -> Directives {
        while self.next_declarations().is_some() {}
        self.preprocessor.finish()
    }

    fn alloc<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        if nodes.is_empty() { &[] } else { self.arena.alloc_slice_copy(nodes) }
    }

    fn take_declarations(&mut self, start: usize) -> &'a [Declaration<'a>] {
        let list = self.slice(&self.declarations[start..]);
        self.declarations.truncate(start);
        list
    }

    #[inline]
    fn text(&self, symbol: Symbol) -> &str {
        &self.preprocessor.context.names[symbol]
    }

    #[inline(always)]
    fn at(&mut self, index: usize) -> Token {
        *if index < self.tokens.len() { &self.tokens[index] } else { self.read_past(index) }
    }

    #[cold]
    #[inline(never)]
    fn read_past(&mut self, index: usize) -> &Token {
        self.preprocessor.read(&mut self.tokens, index + BATCH);
        &self.tokens[index]
    }

    #[inline(always)]
    fn peek(&mut self) -> Token {
        self.at(self.position + 1)
    }

    #[inline(always)]
    fn seek(&mut self, position: usize) {
        self.position = position;
        self.token = self.at(position);
    }

    /// Moves on, and returns the span of the token passed.
    #[inline]
    fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        self.seek(self.position + 1);
        self.previous
    }

    /// Drops the tokens behind the cursor, once they are enough to pay for moving the rest.
    fn forget_passed_tokens(&mut self) {
        if self.position > BATCH + self.tokens.len() / 2 {
            self.tokens.drain(..self.position);
            self.forgotten += std::mem::take(&mut self.position);
        }
    }

    /// Returns to the start of what has turned out to be the next declaration. It refuses to parse any token a third
    /// time, since nested retries would take exponential time.
    fn rewind(&mut self, position: usize) -> bool {
        let is_allowed = self.forgotten + position >= self.rewound_from;
        if is_allowed {
            (self.rewound_from, self.previous) = (self.tokens_passed(), self.tokens[position.saturating_sub(1)].span);
            self.seek(position);
        }
        is_allowed
    }

    fn column(&self, span: Span) -> u32 {
        self.preprocessor.context.sources.locate(span).map_or(0, |place| place.column)
    }

    /// From `start` to the last token passed.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.token.kind == kind;
        if found {
            self.advance();
        }
        found
    }

    fn eat_keyword(&mut self, keyword: Symbol) -> bool {
        let found = self.token.symbol == keyword;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: Kind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.missing(kind);
        }
        found
    }

    fn identifier(&mut self) -> Identifier {
        let is_there = self.token.kind == Kind::Name && !(self.is_recovering && self.is_at_next_statement());
        if is_there { self.optional_identifier() } else { self.missing_name() }
    }

    /// A name if there is one, or else `sym::EMPTY`.
    fn optional_identifier(&mut self) -> Identifier {
        if self.token.kind == Kind::Name {
            Identifier { symbol: self.token.symbol, span: self.advance() }
        } else {
            Identifier { symbol: sym::EMPTY, span: self.token.span }
        }
    }

    /// Counts one more level of nesting, until `depth` is restored.
    #[inline]
    fn deepen(&mut self) {
        self.depth += 1;
        let has_room = self.preprocessor.context.diagnostics.stack.check(self.token.span).is_ok();
        if !has_room || self.depth > limits::NESTING_DEPTH {
            self.halt_too_deep();
        }
    }

    /// Ends the input at the cursor, so that all the recursive calls return.
    #[cold]
    fn halt_too_deep(&mut self) {
        self.preprocessor.halt(self.token.span, error::nesting_too_deep(limits::NESTING_DEPTH));
        self.tokens[self.position..].fill(Token::end(self.token.span));
        self.seek(self.position);
    }

    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.depth;
        self.deepen();
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    /// Parses what lies between the bracket that has just been passed and `closer`, and passes that.
    #[inline]
    fn up_to<T>(&mut self, closer: Kind, parse: impl FnOnce(&mut Self) -> T) -> T {
        let open_angles = std::mem::take(&mut self.open_angles);
        let parsed = self.nested(parse);
        self.open_angles = open_angles;
        self.close(closer);
        parsed
    }

    #[inline]
    fn close(&mut self, closer: Kind) {
        if self.token.kind != closer {
            self.skip_in_brackets(closer, closer);
        }
        self.eat(closer);
    }

    /// Parses what lies between the current token, which opens a bracket, and `closer`.
    #[inline]
    fn bracketed<T>(&mut self, closer: Kind, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.advance();
        self.up_to(closer, parse)
    }

    fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.expect(Kind::OpenParen);
        self.up_to(Kind::CloseParen, parse)
    }

    /// Calls `element` for each of one or more things that commas separate and `closer` ends.
    #[inline]
    fn separated(&mut self, closer: Kind, mut element: impl FnMut(&mut Self)) {
        loop {
            element(self);
            if self.token.kind != Kind::Comma && self.token.kind != closer {
                self.skip_in_brackets(closer, Kind::Comma);
            }
            if !self.eat(Kind::Comma) {
                return;
            }
        }
    }
}
