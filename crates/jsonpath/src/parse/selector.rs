//! Decides what one step of a path selects.

use super::lexer::{Lexer, Token, TokenKind};
use super::{Depth, Result, defer, expr};
use crate::error::QueryError;
use crate::tree::{Expr, Key, Literal, Operand, Selector, Slice};

/// Parses a step without its dot or brackets.
pub(super) fn parse(body: &str, depth: Depth) -> Result<Selector> {
    match body {
        "$" => return Ok(Selector::Root),
        "@" => return Ok(Selector::Current),
        ".." => return Ok(Selector::Descent),
        "*" => return Ok(Selector::Wildcard),
        _ => {}
    }

    // Even a plain key must survive the lexer, which is why `$.a!` and `$.5e` fail.
    let mut lexer = Lexer::new(body);
    let tokens =
        std::iter::from_fn(|| lexer.next_token().transpose()).collect::<Result<Vec<_>>>()?;

    // A colon wins over everything else, even within a filter.
    if let Some(bounds) = split(&tokens, ":") {
        return slice(body, &bounds, depth);
    }
    if let Some(condition) = body.strip_prefix('?').and_then(parenthesised) {
        return Ok(Selector::Filter(expr::parse(condition, depth.deeper(1)?)?));
    }
    if let Some(script) = parenthesised(body) {
        return Ok(Selector::Script(expr::parse(script, depth.deeper(1)?)?));
    }
    split(&tokens, ",")
        .unwrap_or_else(|| vec![body.to_owned()])
        .into_iter()
        .map(|text| {
            let index = parenthesised(&text).map(|inner| computed(inner, depth)).transpose()?;
            Ok(Key { text, index })
        })
        .collect::<Result<_>>()
        .map(Selector::Keys)
}

fn parenthesised(text: &str) -> Option<&str> {
    text.strip_prefix('(')?.strip_suffix(')')
}

/// The parts between separators, if there are any separators.
///
/// The adapter glues each part together from its tokens, which drops spaces, lowers the case of
/// unquoted words and mangles every non-ASCII byte in them.
fn split(tokens: &[Token<'_>], separator: &str) -> Option<Vec<String>> {
    let respell = |token: &Token<'_>| match token.kind {
        TokenKind::Word | TokenKind::Callee if token.text.is_ascii() => token.text.to_lowercase(),
        TokenKind::Word | TokenKind::Callee => "\u{fffd}".repeat(token.text.len()),
        _ => token.text.to_owned(),
    };
    let is_separator = |token: &Token<'_>| token.text == separator;
    tokens.iter().any(is_separator).then(|| {
        tokens.split(is_separator).map(|part| part.iter().map(respell).collect()).collect()
    })
}

fn slice(body: &str, bounds: &[String], depth: Depth) -> Result<Selector> {
    let malformed = || {
        let help = if body.starts_with("?(") {
            "remove the colon, which turns a filter into a slice".to_owned()
        } else {
            format!("write [start:end:step] with integers, or [{body:?}] for a key with a colon")
        };
        QueryError::syntax("malformed slice", body, help)
    };
    // A fourth part is allowed, and ignored.
    if bounds.len() > 4 {
        return Err(malformed());
    }
    let bound = |position: usize| {
        let text = bounds.get(position).filter(|text| !text.is_empty())?;
        Some(match (parenthesised(text), text.parse::<i64>()) {
            (Some(inner), _) => computed(inner, depth),
            (None, Ok(index)) => Ok(Operand::Literal(Literal::Number(index as f64)).into()),
            (None, Err(_)) => Ok(Operand::Invalid(malformed()).into()),
        })
    };
    Ok(Selector::Slice(Box::new(Slice {
        start: bound(0).transpose()?,
        end: bound(1).transpose()?,
        step: bound(2).transpose()?,
    })))
}

/// An index in parentheses, which the adapter parses only once it has an array to apply it to.
fn computed(text: &str, depth: Depth) -> Result<Expr> {
    defer(expr::parse(text, depth.deeper(1)?), |error| Operand::Invalid(error).into())
}
