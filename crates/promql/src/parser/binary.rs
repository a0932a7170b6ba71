//! Binary operators, and how they match the series on their two sides.

use super::{Parser, Value};
use crate::{
    Error,
    ResultType::{InstantVector, Scalar},
    invalid,
    lexer::Token,
    quote,
    series::{Labels, Series},
};

/// From the loosest to the tightest.
const PRECEDENCE: [&[&str]; 6] = [
    &["or"],
    &["and", "unless"],
    &["==", "!=", "<", "<=", ">", ">=", "</", ">/"],
    &["+", "-"],
    &["*", "/", "%", "atan2"],
    &["^"],
];
pub const POWER: usize = PRECEDENCE.len() - 1;
const SET_OPERATORS: [&str; 3] = ["and", "or", "unless"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// An operator, and which modifiers follow it.
struct Operator<'a> {
    token: Token<'a>,
    returns_bool: bool,
    /// The labels of `on` or `ignoring`.
    matching: Option<Labels>,
    groups: bool,
    fills: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Value, Error> {
        self.binary(0)
    }

    /// An expression whose operators have at least the precedence `lowest`.
    pub(super) fn binary(&mut self, lowest: usize) -> Result<Value, Error> {
        self.nested(|parser| {
            let mut left = parser.operand()?;
            while let Some(precedence) =
                (lowest..=POWER).find(|&level| parser.token.is_any(PRECEDENCE[level]))
            {
                let operator = parser.operator()?;
                // Only `^` groups from the right.
                let right = parser.binary(POWER.min(precedence + 1))?;
                operator.check(&left, &right)?;
                left = operator.apply(left, right);
            }
            Ok(left)
        })
    }

    fn operator(&mut self) -> Result<Operator<'a>, Error> {
        let (token, returns_bool) = (self.advance()?, self.eat("bool")?);
        let on = self.token.is("on");
        let matching = if self.eat_any(&["on", "ignoring"])? { Some(self.labels()?) } else { None };
        let groups = matching.is_some() && self.eat_any(&["group_left", "group_right"])?;
        if groups && self.token.is("(") {
            let copied = self.labels()?;
            if on && let Some(label) = matching.iter().flatten().find(|&it| copied.contains(it)) {
                return invalid(format!("{} is both matched on and copied", quote(label)));
            }
        }
        let fills = self.fill("fill")?
            || match (self.fill("fill_left")?, self.fill("fill_right")?) {
                (false, true) => self.fill("fill_left").map(|_| true)?,
                (left, _) => left,
            };
        Ok(Operator { token, returns_bool, matching, groups, fills })
    }

    /// Reads a modifier such as `fill(0)` if it is next. Without parentheses it names a metric.
    fn fill(&mut self, keyword: &str) -> Result<bool, Error> {
        if !self.token.is(keyword) || !self.lexer.clone().next_token()?.is("(") {
            return Ok(false);
        }
        self.advance()?;
        self.expect("(")?;
        self.signed_number()?;
        self.expect(")").map(|()| true)
    }
}

impl Operator<'_> {
    fn check(&self, left: &Value, right: &Value) -> Result<(), Error> {
        let name = self.token.text;
        left.check_operand(name)?;
        right.check_operand(name)?;
        let scalars = [left, right].iter().filter(|side| side.result_type == Scalar).count();
        let (compares, on_sets) =
            (self.token.is_any(&COMPARISONS), self.token.is_any(&SET_OPERATORS));
        let matches_labels = self.matching.as_ref().is_some_and(|labels| !labels.is_empty());
        if self.returns_bool && !compares {
            invalid("bool can only follow a comparison")
        } else if compares && scalars == 2 && !self.returns_bool {
            invalid(format!("{name} between two scalars needs bool"))
        } else if on_sets && scalars > 0 {
            invalid(format!("{name} cannot be applied to a scalar"))
        } else if on_sets && (self.groups || self.fills) {
            invalid(format!("{name} takes no group or fill modifier"))
        } else if scalars > 0 && (matches_labels || self.fills) {
            invalid("on, ignoring and fill need an instant vector on both sides")
        } else {
            Ok(())
        }
    }

    fn apply(&self, left: Value, right: Value) -> Value {
        let series = match (left.result_type, right.result_type) {
            (Scalar, Scalar) => return Value::new(Scalar, Series::AtMostOne),
            (Scalar, _) => right.series,
            (_, Scalar) => left.series,
            _ if self.token.is("or") => left.series.with_fallback(),
            _ if self.token.is_any(&SET_OPERATORS) => left.series.obscured(),
            _ if self.matching.is_some() || self.fills => Series::Unknown,
            _ => left.series.paired(right.series),
        };
        let filters = self.token.is_any(&COMPARISONS) && !self.returns_bool;
        Value::new(InstantVector, if filters { series.obscured() } else { series })
    }
}
