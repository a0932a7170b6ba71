//! Whole numbers as spreadsheets show them.

use scaling_adapter::schedule::MAX_VALUE;
use scaling_types::text::quote;

use crate::error::{Error, Result};

/// Takes `1200`, `1 200`, `40.0` and `1,200.00`. The mark in `1,200` may be a decimal one.
pub(super) fn parse(text: &str) -> Result<i64> {
    let plain = text.replace(|c: char| c.is_whitespace() || matches!(c, '\'' | '’'), "");
    if plain.contains("E+") {
        return Err(Error::new(format!("{} may be rounded; write all its digits", quote(text))));
    }
    let (whole, has_decimals) = match plain.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => (whole, true),
        _ => (plain.as_str(), false),
    };
    let groups: Vec<_> = whole.split(['.', ',']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped && groups.len() == 2 && !has_decimals {
        return Err(Error::new(format!(
            "{} is ambiguous, as its mark may be a decimal one; write it without",
            quote(text)
        )));
    }
    let number =
        groups.concat().parse().ok().filter(|it| is_grouped && (1..=MAX_VALUE).contains(it));
    number.ok_or_else(|| {
        Error::new(format!("{} is not a whole number from 1 to {MAX_VALUE}", quote(text)))
    })
}
