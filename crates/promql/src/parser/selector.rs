//! Selectors and their label matchers.

use super::{Form, Modifiers, Parser, Value};
use crate::{
    Error, ResultType, invalid,
    lexer::Kind,
    quote, regex,
    series::{Labels, Series},
};

const METRIC_NAME: &str = "__name__";

/// What the matchers of one selector say together.
#[derive(Default)]
struct Matchers {
    pinned: Labels,
    match_the_name: bool,
    /// Whether one of them leaves out the series that lack its label.
    require_a_label: bool,
}

impl Matchers {
    fn add(&mut self, label: String, operator: &str, value: &str) -> Result<(), Error> {
        let matches_empty = if operator.ends_with('~') {
            regex::matches_empty(value)
                .or_else(|fault| invalid(format!("the regex for {} {fault}", quote(&label))))?
        } else {
            value.is_empty()
        };
        self.require_a_label |= matches_empty == operator.starts_with('!');
        self.match_the_name |= label == METRIC_NAME;
        // A regex without these, such as `web` or `^a.example$`, is meant to match one value.
        if operator == "=" || (operator == "=~" && !value.contains(['|', '*', '+', '?', '[', '{']))
        {
            self.pinned.insert(label);
        }
        Ok(())
    }

    fn into_value(self) -> Value {
        let series = Series::Selected { pinned: self.pinned };
        Value {
            result_type: ResultType::InstantVector,
            series,
            form: Form::Selector(Modifiers::default()),
        }
    }
}

impl Parser<'_> {
    /// What follows a metric's name.
    pub(super) fn named_selector(&mut self) -> Result<Value, Error> {
        let mut matchers = if self.token.is("{") { self.matchers()? } else { Matchers::default() };
        if matchers.match_the_name {
            return invalid("a selector names its metric twice");
        }
        matchers.pinned.insert(METRIC_NAME.to_owned());
        Ok(matchers.into_value())
    }

    pub(super) fn nameless_selector(&mut self) -> Result<Value, Error> {
        let matchers = self.matchers()?;
        if !matchers.require_a_label {
            return invalid("a selector needs a metric name, or a matcher that needs a value");
        }
        Ok(matchers.into_value())
    }

    /// The second argument of `info()`, which picks labels and so may match everything.
    pub(super) fn label_selector(&mut self) -> Result<Value, Error> {
        let value = self.matchers()?.into_value();
        self.modifiers(value)
    }

    fn matchers(&mut self) -> Result<Matchers, Error> {
        let mut matchers = Matchers::default();
        self.expect("{")?;
        while !self.token.is("}") {
            self.matcher(&mut matchers)?;
            if !self.eat(",")? {
                break;
            }
        }
        self.expect("}")?;
        Ok(matchers)
    }

    fn matcher(&mut self, matchers: &mut Matchers) -> Result<(), Error> {
        let (label, quoted) = match &self.token.kind {
            Kind::Name => (self.token.text.to_owned(), false),
            Kind::String(label) => (label.clone(), true),
            _ => return self.unexpected("a label name"),
        };
        self.advance()?;
        let operator = self.token.text;
        if self.eat_any(&["=", "!=", "=~", "!~"])? {
            let Kind::String(value) = &self.token.kind else { return self.unexpected("a string") };
            matchers.add(label, operator, value)?;
            self.advance().map(drop)
        } else if quoted {
            // A string on its own is the metric's name.
            matchers.add(METRIC_NAME.to_owned(), "=", &label)
        } else {
            self.unexpected("=, !=, =~ or !~")
        }
    }
}
