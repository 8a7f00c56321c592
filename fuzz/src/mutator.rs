//! Changes an input by moving whole pieces: a type for a type, an operand for an operand, a statement for a statement.
//! Changing bytes, as libFuzzer does alone, seldom gives a shader that gets past the parser.

use std::sync::OnceLock;

use fastrand::Rng;

use crate::pieces::{Kind, Pieces, tokens};

/// How the inputs of one target are changed.
pub struct Grammar {
    /// The kinds of piece to exchange. One that is named twice is chosen twice as often.
    kinds: &'static [Kind],
    /// Pieces that the seeds may lack. A `$` in one stands for the piece that it replaces.
    stock: &'static str,
    cut_stock: OnceLock<Pieces<'static>>,
    /// One mutation in so many changes bytes.
    byte_odds: u8,
    /// The first line holds the arguments.
    has_arguments: bool,
}

pub static SHADER: Grammar = {
    use Kind::*;
    let kinds = &[
        Name,
        Declared,
        Type,
        Type,
        Callee,
        Member,
        Number,
        Number,
        Operator,
        Operand,
        Operand,
        Operand,
        Statement,
        Statement,
        Statement,
        Declaration,
        Word,
    ];
    Grammar::new(kinds, SHADER_STOCK, 16, true)
};

/// Breaks the grammar more often than [`SHADER`] does.
pub static SYNTAX: Grammar = {
    use Kind::*;
    Grammar::new(&[Word, Word, Word, Type, Name, Operator, Operand, Statement, Declaration], SHADER_STOCK, 3, true)
};

pub static DIRECTIVES: Grammar = {
    use Kind::*;
    Grammar::new(&[Line, Line, Word, Name, Number, Operator, Operand], include_str!("../stock/directives.txt"), 3, true)
};

pub static ROOT_SIGNATURE: Grammar =
    Grammar::new(&[Kind::Word, Kind::Name, Kind::Callee, Kind::Number, Kind::Operand], ROOT_SIGNATURES, 4, false);

pub static ARGUMENTS: Grammar = Grammar::new(&[Kind::Word, Kind::Line, Kind::Number], FLAGS, 2, false);

const SHADER_STOCK: &str = include_str!("../stock/shader.txt");
const ROOT_SIGNATURES: &str = include_str!("../stock/root-signature.txt");
/// Each line is one flag with its values.
const FLAGS: &str = include_str!("../stock/flags.txt");

impl Grammar {
    const fn new(kinds: &'static [Kind], stock: &'static str, byte_odds: u8, has_arguments: bool) -> Grammar {
        Grammar { kinds, stock, cut_stock: OnceLock::new(), byte_odds, has_arguments }
    }

    /// Changes the first `size` bytes of `data` in place, and gives their new number.
    pub fn mutate(&self, data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let mut random = Rng::with_seed(seed.into());
        if random.u8(..self.byte_odds) == 0 {
            return libfuzzer_sys::fuzzer_mutate(data, size, most);
        }
        let input = String::from_utf8_lossy(&data[..size]).into_owned();
        let (arguments, text) = self.split(&input);
        let mutant = if self.has_arguments && random.u8(..16) == 0 {
            let flag = random.choice(FLAGS.lines().collect::<Vec<_>>()).unwrap_or_default();
            format!("{} {flag}\n{text}", arguments.trim_end())
        } else {
            let host = Pieces::of(text);
            let donor = if random.bool() { &host } else { self.cut_stock.get_or_init(|| Pieces::of(self.stock)) };
            arguments.to_owned() + &self.transplant(&host, donor, &mut random)
        };
        store(&mutant, &mut data[..most])
    }

    /// Puts a piece of `donor` into `host`, and gives the size of the result.
    pub fn cross(&self, host: &[u8], donor: &[u8], child: &mut [u8], seed: u32) -> usize {
        let (host, donor) = (String::from_utf8_lossy(host), String::from_utf8_lossy(donor));
        let (arguments, text) = self.split(&host);
        let (host, donor) = (Pieces::of(text), Pieces::of(self.split(&donor).1));
        store(&(arguments.to_owned() + &self.transplant(&host, &donor, &mut Rng::with_seed(seed.into()))), child)
    }

    fn split<'t>(&self, input: &'t str) -> (&'t str, &'t str) {
        input.split_at(input.find('\n').filter(|_| self.has_arguments).map_or(0, |end| end + 1))
    }

    fn transplant(&self, host: &Pieces, donor: &Pieces, random: &mut Rng) -> String {
        let kind = self.kinds[random.usize(..self.kinds.len())];
        let place = random.choice(host.all(kind)).cloned().unwrap_or(0..0);
        let old = &host.text[place.clone()];
        let piece = random.choice(donor.all(kind)).map_or("", |range| &donor.text[range.clone()]);
        let new = adopt(piece, host, donor, random).replace('$', old);
        let is_in_a_list = matches!(kind, Kind::Line | Kind::Word | Kind::Statement | Kind::Declaration);
        let replacement = match random.u8(..4) {
            0 if is_in_a_list => String::new(),
            1 | 2 if is_in_a_list && !piece.contains('$') => format!("{new} {old}"),
            _ => new,
        };
        [&host.text[..place.start], &replacement, &host.text[place.end..]].concat()
    }
}

/// Exchanges the names that only the donor declares for names of the host's.
fn adopt(piece: &str, host: &Pieces, donor: &Pieces, random: &mut Rng) -> String {
    let (natives, own) = (Vec::from_iter(host.texts(Kind::Declared)), Pieces::of(piece));
    let is_foreign = |token: &str| {
        donor.texts(Kind::Declared).any(|name| name == token)
            && !natives.contains(&token)
            && own.texts(Kind::Declared).all(|name| name != token)
    };
    let (mut adopted, mut copied) = (String::new(), 0);
    for token in tokens(piece).filter(|token| is_foreign(token)) {
        let start = token.as_ptr().addr() - piece.as_ptr().addr();
        adopted.extend([&piece[copied..start], random.choice(&natives).unwrap_or(&token)]);
        copied = start + token.len();
    }
    adopted + &piece[copied..]
}

fn store(text: &str, buffer: &mut [u8]) -> usize {
    let size = text.len().min(buffer.len());
    buffer[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
}
