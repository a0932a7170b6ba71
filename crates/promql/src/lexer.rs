//! Splits a query into tokens, one at a time.

use crate::{Error, invalid, literal, quote};

/// Longer ones come before those that they start with.
const SYMBOLS: [&str; 26] = [
    "==", "!=", "<=", ">=", "=~", "!~", "</", ">/", "<", ">", "=", "+", "-", "*", "/", "%", "^",
    "(", ")", "{", "}", "[", "]", ",", ":", "@",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A keyword too, because most keywords may also name a metric or a label.
    Name,
    /// A duration too, in seconds.
    Number(f64),
    String(String),
    Symbol,
    End,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As written, so a string has its quotes.
    pub text: &'a str,
}

impl Token<'_> {
    /// Whether this is the given symbol or keyword. Keywords ignore case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a str,
    /// A colon is part of a name, except between braces or square brackets.
    in_brackets: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(query: &'a str) -> Self {
        Self { rest: query, in_brackets: false }
    }

    pub fn next_token(&mut self) -> Result<Token<'a>, Error> {
        self.skip_blanks();
        let rest = self.rest;
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some('"' | '\'' | '`') => {
                let (value, length) = literal::string(rest)?;
                (Kind::String(value), length)
            }
            Some('0'..='9' | '.') => {
                let (value, length) = literal::number(rest)?;
                (Kind::Number(value), length)
            }
            Some(first) if self.starts_name(first) => {
                // Dots and letters beyond ASCII need a feature flag.
                let continues = |c: char| self.starts_name(c) || c.is_ascii_digit() || c == '.';
                (Kind::Name, rest.find(|c| !continues(c)).unwrap_or(rest.len()))
            }
            Some(first) => match SYMBOLS.iter().find(|&&symbol| rest.starts_with(symbol)) {
                Some(symbol) => (Kind::Symbol, symbol.len()),
                None => return invalid(format!("unexpected {}", quote(&first.to_string()))),
            },
        };
        let text;
        (text, self.rest) = rest.split_at(length);
        match text {
            "[" | "{" => self.in_brackets = true,
            "]" | "}" => self.in_brackets = false,
            _ => {}
        }
        Ok(Token { kind, text })
    }

    fn starts_name(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_' || (c == ':' && !self.in_brackets)
    }

    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
            if !self.rest.starts_with('#') {
                return;
            }
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r');
        }
    }
}
