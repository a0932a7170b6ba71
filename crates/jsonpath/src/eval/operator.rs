//! What the binary operators do.

use std::cmp::Ordering;
use std::collections::hash_map::{Entry, HashMap};

use regex::bytes::{Regex, RegexBuilder};

use super::{Budget, Kind, Node, Result, Value};
use crate::error::ExtractError;
use crate::pattern;
use crate::vocabulary::{Operator, OperatorKind as Op};

pub(crate) fn apply<'a>(
    operator: Operator,
    left: &Node<'a>,
    right: &Node<'a>,
    budget: &mut Budget,
    patterns: &mut Patterns,
) -> Result<Value<'a>> {
    let symbol = operator.symbol;
    for side in [left, right] {
        if let Value::Text(text) = &side.value {
            budget.spend_on_text(text.len())?;
        }
    }
    let arithmetic =
        |f: fn(f64, f64) -> f64| Ok(Value::Number(f(left.number(symbol)?, right.number(symbol)?)));
    let bitwise = |f: fn(i64, i64) -> i64| {
        Ok(Value::Number(f(left.integer(symbol)?, right.integer(symbol)?) as f64))
    };
    let shift = |f: fn(i64, u64) -> i64| {
        Ok(Value::Number(f(left.integer(symbol)?, right.unsigned(symbol)?) as f64))
    };
    let ordered = |holds: fn(Ordering) -> bool| {
        Ok(Value::Bool(order(symbol, left, right)?.is_some_and(holds)))
    };
    let is_missing = |side: &Node<'_>| side.value.kind() == Kind::Missing;

    match operator.kind {
        Op::Add if left.value.kind() == Kind::Text => {
            Ok(Value::Text([left.text(symbol)?, right.text(symbol)?].concat().into()))
        }
        Op::Add => arithmetic(|a, b| a + b),
        Op::Subtract => arithmetic(|a, b| a - b),
        Op::Multiply => arithmetic(|a, b| a * b),
        Op::Power => arithmetic(libm::pow),
        Op::Divide => match (left.number(symbol)?, right.number(symbol)?) {
            (_, 0.0) => Err(ExtractError::DivisionByZero),
            (dividend, divisor) => Ok(Value::Number(dividend / divisor)),
        },
        Op::Remainder => match (left.integer(symbol)?, right.integer(symbol)?) {
            (_, 0) => Err(ExtractError::Panics { cause: "\"%\" with a divisor of 0" }),
            (dividend, divisor) => Ok(Value::Number(dividend.wrapping_rem(divisor) as f64)),
        },
        Op::ShiftLeft => shift(|bits, by| if by < 64 { bits << by } else { 0 }),
        Op::ShiftRight => shift(|bits, by| bits >> by.min(63)),
        Op::BitAnd => bitwise(|a, b| a & b),
        Op::BitClear => bitwise(|a, b| a & !b),
        Op::BitOr => bitwise(|a, b| a | b),
        Op::BitXor => bitwise(|a, b| a ^ b),
        Op::Equal | Op::NotEqual if is_missing(left) || is_missing(right) => Ok(Value::Bool(false)),
        Op::Equal => Ok(Value::Bool(equal(symbol, left, right, budget)?)),
        Op::NotEqual => Ok(Value::Bool(!equal(symbol, left, right, budget)?)),
        Op::Less => ordered(Ordering::is_lt),
        Op::LessOrEqual => ordered(Ordering::is_le),
        Op::Greater => ordered(Ordering::is_gt),
        Op::GreaterOrEqual => ordered(Ordering::is_ge),
        Op::Matches => {
            patterns.is_match(right.text(symbol)?, left.text(symbol)?, budget).map(Value::Bool)
        }
        Op::And => Ok(Value::Bool(left.truth(symbol)? && right.truth(symbol)?)),
        Op::Or => Ok(Value::Bool(left.truth(symbol)? || right.truth(symbol)?)),
    }
}

/// Values of different types are merely unordered, but two of a type that has no order fail.
fn order(symbol: &'static str, left: &Node<'_>, right: &Node<'_>) -> Result<Option<Ordering>> {
    match left.value.kind() {
        kind if kind == Kind::Missing || kind != right.value.kind() => Ok(None),
        Kind::Number => Ok(left.number(symbol)?.partial_cmp(&right.number(symbol)?)),
        Kind::Text => Ok(Some(left.text(symbol)?.cmp(right.text(symbol)?))),
        _ => Err(left.unfit(symbol, "numbers or strings")),
    }
}

/// Deep equality, without recursion because the document sets the depth.
fn equal<'a>(
    symbol: &'static str,
    left: &Node<'a>,
    right: &Node<'a>,
    budget: &mut Budget,
) -> Result<bool> {
    let mut pairs = vec![(left.clone(), right.clone())];
    while let Some((left, right)) = pairs.pop() {
        let same = match (&left.value, &right.value) {
            (a, b) if a.kind() != b.kind() || a.size() != b.size() => false,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => {
                budget.spend_on_text(a.len())?;
                a == b
            }
            (a, _) if a.kind() == Kind::Number => left.number(symbol)? == right.number(symbol)?,
            _ => {
                let (lefts, rights) = (left.children(budget)?, right.children(budget)?);
                let same_keys = lefts.iter().map(Node::key).eq(rights.iter().map(Node::key));
                pairs.extend(lefts.into_iter().zip(rights));
                same_keys
            }
        };
        if !same {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The regular expressions compiled so far, since a filter applies the same one to every item.
#[derive(Debug, Default)]
pub(crate) struct Patterns(HashMap<Vec<u8>, Regex>);

impl Patterns {
    const MAX_COMPILED_BYTES: usize = 1 << 20;

    fn is_match(&mut self, pattern: &[u8], text: &[u8], budget: &mut Budget) -> Result<bool> {
        // Matching takes time proportional to both lengths at worst.
        budget.spend_on_text(text.len().saturating_mul(pattern.len()) / 8)?;
        let regex = match self.0.entry(pattern.to_vec()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                budget.spend(pattern.len())?;
                budget.spend_on_text(Self::MAX_COMPILED_BYTES)?;
                slot.insert(Self::compile(&String::from_utf8_lossy(pattern))?)
            }
        };
        Ok(regex.is_match(text))
    }

    fn compile(pattern: &str) -> Result<Regex> {
        RegexBuilder::new(&pattern::translate(pattern)?)
            .size_limit(Self::MAX_COMPILED_BYTES)
            .dfa_size_limit(Self::MAX_COMPILED_BYTES)
            .octal(true)
            .build()
            .map_err(|_| ExtractError::UnsupportedPattern { pattern: pattern.to_owned() })
    }
}
