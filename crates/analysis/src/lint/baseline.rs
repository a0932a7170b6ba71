//! The findings that a repository already had, so that only new ones fail.

use std::collections::BTreeMap;

use scaling_rules::rule;
use scaling_types::text::plural;
use serde::{Deserialize, Serialize};

use super::{Entry, Report};
use crate::error::{Error, Result};

const VERSION: u32 = 1;

/// Known findings. It holds no line and no list index, so it outlasts edits around them.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    baseline_version: u32,
    /// Sorted, so that the file changes only where the findings do. Equal ones each have an entry.
    findings: Vec<Known>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Known {
    /// The object or, if none could be read, the file.
    #[serde(rename = "in")]
    subject: String,
    field: String,
    rule: String,
    /// What the message quotes, which tells one wrong value from another and outlasts a rewording.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<String>,
}

impl Baseline {
    /// The findings of a report.
    pub fn of(report: &Report) -> Self {
        let mut findings: Vec<_> = report.findings.iter().map(Known::of).collect();
        findings.sort();
        Self { baseline_version: VERSION, findings }
    }

    /// Reads the JSON that a baseline serializes to.
    pub fn parse(text: &str) -> Result<Self> {
        match serde_json::from_str::<Self>(text) {
            Ok(baseline) if baseline.baseline_version == VERSION => Ok(baseline),
            Ok(_) => Err(Error::new("it is of a later release")),
            // The parser's own message may quote the text, which could be any file's.
            Err(error) => Err(Error::new(format!("it cannot be read at line {}", error.line()))),
        }
    }

    /// Takes the known findings out of a report.
    pub fn subtract_from(&self, report: &mut Report) {
        let mut left = BTreeMap::<_, usize>::new();
        self.findings.iter().for_each(|known| *left.entry(known).or_default() += 1);
        let before = report.findings.len();
        report.findings.retain(|entry| {
            let count = left.get_mut(&Known::of(entry)).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_none()
        });
        report.baselined = Some(before - report.findings.len());
        report.count();
        let gone: usize = left.values().sum();
        report.notes.extend((gone > 0).then(|| {
            let gone = plural(gone, "finding");
            format!(
                "{gone} of the baseline did not come up; once mended, --write-baseline drops them"
            )
        }));
    }
}

impl Known {
    fn of(entry: &Entry) -> Self {
        let subject = match (entry.kind, &entry.namespace, &entry.name) {
            (Some(kind), Some(namespace), Some(name)) => format!("{kind} {namespace}/{name}"),
            (Some(kind), None, Some(name)) => format!("{kind} {name}"),
            _ => entry.file.as_deref().unwrap_or_default().replace('\\', "/"),
        };
        let without_index = |part: &str| match part.split_once(']') {
            Some((index, rest)) if index.parse::<usize>().is_ok() => format!("]{rest}"),
            _ => part.to_owned(),
        };
        let mut values: Vec<_> =
            entry.message.split('"').skip(1).step_by(2).map(str::to_owned).collect();
        // Here the wrong value is a number. Other rules' numbers can move with the date.
        if entry.rule == rule::PEAK_EXCEEDS_MAX_REPLICAS.id {
            let numbers = entry.help.split(' ').filter(|word| word.parse::<i128>().is_ok());
            values.extend(numbers.map(str::to_owned));
        }
        Self {
            subject: subject.trim_start_matches("./").to_owned(),
            field: entry.field.split('[').map(without_index).collect::<Vec<_>>().join("["),
            rule: entry.rule.to_owned(),
            values,
        }
    }
}
