//! Tokens: small, `Copy`, and shared by the preprocessor and the parser.

use bitflags::bitflags;
use hilsa_base::{Names, Span, Symbol, sym};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub flags: Flags,
    /// Which parameter a [`Kind::Parameter`] is.
    pub parameter: u16,
    /// The spelling, or `sym::EMPTY` for punctuation. So comparing it with a keyword needs no look at `kind`.
    pub symbol: Symbol,
    pub span: Span,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 2;
        const NEW_LINE = Self::AFTER_SPACE.bits() | Self::STARTS_LINE.bits();
        /// "Painted blue": it named a macro during that macro's own expansion, and so is never expanded.
        const PAINTED = 4;
        /// Read under `#pragma pack_matrix(row_major)`.
        const ROW_MAJOR = 8;
        const COLUMN_MAJOR = 16;
    }
}

impl Token {
    pub fn new(kind: Kind, symbol: Symbol, span: Span) -> Token {
        Token { kind, flags: Flags::empty(), parameter: 0, symbol, span }
    }

    pub fn end(span: Span) -> Token {
        Token::new(Kind::End, sym::EMPTY, span)
    }

    /// To the preprocessor, keywords are names like any other.
    pub fn is_word(self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Keyword)
    }

    pub fn starts_line(self) -> bool {
        self.flags.contains(Flags::STARTS_LINE)
    }

    pub fn is_spaced(self) -> bool {
        self.flags.contains(Flags::AFTER_SPACE)
    }

    pub fn spelling(self, names: &Names) -> &str {
        self.kind.punctuation().unwrap_or_else(|| &names[self.symbol])
    }
}

macro_rules! kinds {
    ($($variant:ident = $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind {
            Name,
            Keyword,
            Number,
            String,
            Character,
            /// A character that starts no token, or a quote that is never closed.
            Stray,
            /// Replaces a macro call whose error has been reported.
            Faulty,
            /// The end of the input, of a directive's line, or of a macro's argument.
            End,
            /// A use of a parameter in a macro's body.
            Parameter,
            /// Follows a macro's expansion: from here on, the macro may be expanded again.
            EndOfMacro,
            /// A whole `#pragma` line, kept for preprocessed output.
            Pragma,
            $($variant),*
        }

        impl Kind {
            /// The punctuation that is spelled with this one byte, or else [`Kind::Stray`].
            pub const fn of_byte(byte: u8) -> Kind {
                $(if $spelling.len() == 1 && $spelling.as_bytes()[0] == byte {
                    return Kind::$variant;
                })*
                Kind::Stray
            }

            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Kind::$variant => Some($spelling),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{", CloseBrace = "}",
    Comma = ",", Semicolon = ";", Colon = ":", ColonColon = "::", Question = "?", Dot = ".", Ellipsis = "...",
    Arrow = "->", Hash = "#", HashHash = "##", Tilde = "~", Bang = "!", PlusPlus = "++", MinusMinus = "--",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", Ampersand = "&", Pipe = "|", Caret = "^",
    ShiftLeft = "<<", ShiftRight = ">>", AndAnd = "&&", OrOr = "||",
    Less = "<", LessEqual = "<=", Greater = ">", GreaterEqual = ">=", EqualEqual = "==", BangEqual = "!=",
    Equal = "=", PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=",
    AmpersandEqual = "&=", PipeEqual = "|=", CaretEqual = "^=", ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=",
}

impl Kind {
    /// The binary operator that this token is, other than the comma, and its precedence: higher binds tighter.
    #[inline]
    pub fn binary_operator(self) -> Option<(crate::ast::BinaryOperator, u8)> {
        use crate::ast::BinaryOperator::*;
        Some(match self {
            Kind::OrOr => (LogicalOr, 1),
            Kind::AndAnd => (LogicalAnd, 2),
            Kind::Pipe => (BitOr, 3),
            Kind::Caret => (BitXor, 4),
            Kind::Ampersand => (BitAnd, 5),
            Kind::EqualEqual => (Equal, 6),
            Kind::BangEqual => (NotEqual, 6),
            Kind::Less => (Less, 7),
            Kind::LessEqual => (LessEqual, 7),
            Kind::Greater => (Greater, 7),
            Kind::GreaterEqual => (GreaterEqual, 7),
            Kind::ShiftLeft => (ShiftLeft, 8),
            Kind::ShiftRight => (ShiftRight, 8),
            Kind::Plus => (Add, 9),
            Kind::Minus => (Subtract, 9),
            Kind::Star => (Multiply, 10),
            Kind::Slash => (Divide, 10),
            Kind::Percent => (Remainder, 10),
            _ => return None,
        })
    }
}
