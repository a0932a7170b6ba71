//! Splits an expression, or the inside of a path's step, into tokens.

use super::{Result, scan};
use crate::error::QueryError;
use crate::vocabulary::Operator;

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The input from this token onwards, to locate an error.
    pub at: &'a str,
}

#[derive(Debug)]
pub(super) enum TokenKind {
    Operator(Operator),
    Number,
    Text(String),
    Path,
    Open,
    Close,
    /// A word directly before `(`.
    Callee,
    /// Any other word, or a stray character.
    Word,
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    /// Decides whether a sign is an operator or starts a number.
    after_operand: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, after_operand: false }
    }

    pub fn next_token(&mut self) -> Result<Option<Token<'a>>> {
        let at = self.rest.trim_start_matches(scan::WHITESPACE);
        let Some(first) = at.chars().next() else {
            return Ok(None);
        };
        let (kind, (text, rest)) = match first {
            '0'..='9' => (TokenKind::Number, scan::number(at)?),
            '-' | '+' if !self.after_operand => (TokenKind::Number, scan::number(at)?),
            '\'' | '"' => {
                let (decoded, rest) = scan::string(at)?;
                (TokenKind::Text(decoded), scan::split_before(at, rest))
            }
            '$' | '@' => (TokenKind::Path, scan::embedded_path(at)?),
            '(' => (TokenKind::Open, at.split_at(1)),
            ')' => (TokenKind::Close, at.split_at(1)),
            _ => symbol_or_word(at)?,
        };
        self.rest = rest;
        self.after_operand =
            !matches!(kind, TokenKind::Operator(_) | TokenKind::Open | TokenKind::Callee);
        Ok(Some(Token { kind, text, at }))
    }

    pub fn is_after_operand(&self) -> bool {
        self.after_operand
    }
}

fn symbol_or_word(at: &str) -> Result<(TokenKind, (&str, &str))> {
    if let Some(operator) = Operator::leading(at) {
        return Ok((TokenKind::Operator(operator), at.split_at(operator.symbol.len())));
    }
    let unknown = |fix| {
        Err(QueryError::syntax("unknown operator", at, format!("{fix}; {}", scan::QUOTE_THE_KEY)))
    };
    match scan::word(at) {
        ("=", _) => unknown("compare with =="),
        ("!", _) => unknown("negate with not(x)"),
        (word, rest) if rest.starts_with('(') => Ok((TokenKind::Callee, (word, rest))),
        split => Ok((TokenKind::Word, split)),
    }
}
