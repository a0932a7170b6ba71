//! Which column of a table holds what.

use csv::StringRecord;
use scaling_types::{Zone, text::quote};

use super::number;
use crate::{
    PerPod, dates,
    error::{Error, Result},
};

/// Headers are compared in lower case, by their letters alone.
const START: [&str; 3] = ["start", "startdate", "from"];
const END: [&str; 4] = ["end", "enddate", "to", "until"];
const VALUE: [&str; 1] = ["value"];
const PODS: [&str; 2] = ["pods", "replicas"];
const ZONE: [&str; 3] = ["timezone", "zone", "tz"];

/// The index of each column that counts.
#[derive(Default)]
pub(super) struct Columns {
    /// Calendar programs export the date and the time in a column each.
    start: [Option<usize>; 2],
    end: [Option<usize>; 2],
    value: Option<usize>,
    pods: Option<usize>,
    zone: Option<usize>,
    width: Option<usize>,
}

impl Columns {
    /// `None` for a row that is no header.
    pub fn of(header: &StringRecord) -> Option<Result<Self>> {
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        // "Date: 2027-01-05" is a remark above the table.
        let is_remark = header.iter().any(dates::looks_like_date);
        let names: Vec<_> = header.iter().map(letters).collect();
        let has_start = names
            .iter()
            .any(|it| START.contains(&it.as_str()) || it == "date" || it == "starttime");
        (has_start && !is_remark).then(|| Self::named(&names))
    }

    fn named(names: &[String]) -> Result<Self> {
        let find = |wanted: &[&str]| {
            let Some(name) = wanted.iter().find(|&name| names.iter().any(|it| it == name)) else {
                return Ok(None);
            };
            match names.iter().filter(|it| it == name).count() {
                1 => Ok(names.iter().position(|it| it == name)),
                _ => Err(Error::new(format!("two columns are named {}", quote(name)))),
            }
        };
        let (start, end) = match (find(&["date"])?, find(&START)?) {
            // Beside a column with the date, start and end may be only times.
            (date @ Some(_), start @ Some(_)) => ([date, start], [None, find(&END)?]),
            (date, start) => {
                ([start.or(date), find(&["starttime"])?], [find(&END)?, find(&["endtime"])?])
            }
        };
        Ok(Self {
            start,
            end,
            value: find(&VALUE)?,
            pods: find(&PODS)?,
            zone: find(&ZONE)?,
            width: Some(names.len()),
        })
    }

    /// For a list of days without a header.
    pub fn dates_first() -> Self {
        Self { start: [Some(0), None], ..Self::default() }
    }

    pub fn has_end(&self) -> bool {
        self.end != [None, None]
    }

    pub fn has_pods(&self) -> bool {
        self.pods.is_some()
    }

    /// The start and the end, each as one text.
    pub fn times(&self, row: &StringRecord) -> [String; 2] {
        let [start, mut end] = [self.start, self.end].map(|it| it.map(|index| cell(row, index)));
        if end[0].is_empty() && !end[1].is_empty() && self.start.iter().all(Option::is_some) {
            end[0] = start[0];
        }
        [start, end].map(|[date, time]| match dates::looks_like_date(time) {
            true => time.to_owned(),
            false => format!("{date} {time}").trim().to_owned(),
        })
    }

    pub fn zone(&self, row: &StringRecord) -> Result<Option<Zone>> {
        let name = Some(cell(row, self.zone)).filter(|name| !name.is_empty());
        name.map(str::parse).transpose().map_err(Error::new)
    }

    pub fn value(&self, row: &StringRecord, default: Option<i64>, per_pod: PerPod) -> Result<i64> {
        // An unquoted 1,200 would otherwise be read as 1.
        if self.width.is_some_and(|width| row.iter().skip(width).any(|it| !it.is_empty())) {
            return Err(Error::new("it has more cells than the header; quote a cell with a comma"));
        }
        match (cell(row, self.value), cell(row, self.pods)) {
            ("", "") => default.ok_or_else(|| {
                Error::new("it has no value or pods; fill that in, or give --value or --pods")
            }),
            (value, "") => number::parse(value),
            ("", pods) => per_pod.value(number::parse(pods)?),
            _ => Err(Error::new("it has both a value and pods; keep one")),
        }
    }
}

fn cell(row: &StringRecord, index: Option<usize>) -> &str {
    index.and_then(|index| row.get(index)).unwrap_or_default()
}
