//! YAML as kubectl reads it, with a limit on what aliases may expand to.

use std::{borrow::Cow, cell::Cell, marker::PhantomData, rc::Rc};

use scaling_rules::{FieldPath, Finding, rule};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_saphyr::{
    DuplicateKeyPolicy, NonFiniteFloatPolicy, UserMessageFormatter, budget::BudgetBreach,
};

/// Without aliases, a byte of text never gives more parser events than this.
const EVENTS_PER_BYTE: usize = 4;
/// How many events aliases may add to a document. A file may add as many, and more if it is long.
const MAX_EXPANSION: usize = 1_000_000;
/// kubectl refuses a document of more than 1,000 nodes that aliases make 100 times as large.
const MAX_GROWTH: usize = 100;
const SMALL_DOCUMENT_EVENTS: usize = 2000;
/// So many bytes of scalars cost as much as an event.
const BYTES_PER_EVENT: usize = 16;
const MAX_MESSAGE_CHARS: usize = 200;
/// Each comment without a space before it costs one more parse of its document.
const MAX_TIGHT_COMMENTS: usize = 100;

/// Why a document has no value, and at which of its bytes.
pub(crate) type SyntaxError = (usize, Finding);

/// Parses the documents of one file, which share a budget for aliases. That bounds a "billion laughs".
pub(crate) struct Parser {
    spare_events: usize,
}

impl Parser {
    pub fn for_file(text: &str) -> Self {
        Self { spare_events: text.len().saturating_mul(EVENTS_PER_BYTE) + MAX_EXPANSION }
    }

    pub fn parse<T: DeserializeOwned>(&mut self, source: &str) -> Result<T, SyntaxError> {
        let mut source = Cow::Borrowed(source);
        for _ in 0..MAX_TIGHT_COMMENTS {
            match self.parse_with(&source, PhantomData) {
                // Spaces in the comment's place leave every other byte where it is.
                Err(error) if is_tight_comment(&source, &error) => {
                    let length = source[error.0..].lines().next().map_or(0, str::len);
                    source.to_mut().replace_range(error.0..error.0 + length, &" ".repeat(length));
                }
                parsed => return parsed,
            }
        }
        self.parse_with(&source, PhantomData)
    }

    pub fn parse_with<'de, S: DeserializeSeed<'de>>(
        &mut self,
        source: &'de str,
        seed: S,
    ) -> Result<S::Value, SyntaxError> {
        let own = (source.len() + 4).saturating_mul(EVENTS_PER_BYTE);
        let growth = source.len().saturating_mul(MAX_GROWTH).max(SMALL_DOCUMENT_EVENTS);
        let room = own + growth.min(MAX_EXPANSION).min(self.spare_events);

        let usage = Rc::new(Cell::new((0, false)));
        let reported = Rc::clone(&usage);
        let options = options(room).with_budget_report(move |report| {
            let is_too_large =
                report.breached.is_some_and(|it| !matches!(it, BudgetBreach::Depth { .. }));
            reported.set((
                report.events.max(report.total_scalar_bytes / BYTES_PER_EVENT),
                is_too_large,
            ));
        });
        let parsed = serde_saphyr::with_deserializer_from_str_with_options(source, options, |it| {
            seed.deserialize(it)
        });
        let (events, is_too_large) = usage.get();
        self.spare_events = self.spare_events.saturating_sub(events.saturating_sub(own));

        parsed.map_err(|error| {
            // An error of the scanner counts only characters.
            let span = error.location().map(|at| at.span());
            let by_chars = |chars| source.char_indices().nth(chars).map(|(offset, _)| offset);
            let offset = span.map_or(0, |span| match span.byte_offset() {
                Some(offset) => offset as usize,
                None => by_chars(span.offset() as usize).unwrap_or(source.trim_end().len()),
            });
            let finding = if is_too_large { too_large() } else { malformed(source, &error) };
            (source.floor_char_boundary(offset), finding)
        })
    }
}

/// Whether the error is a comment such as that of `"x"#note`, which kubectl takes.
pub(crate) fn is_tight_comment(source: &str, (offset, finding): &SyntaxError) -> bool {
    source[*offset..].starts_with('#') && finding.message.contains("comments must be separated")
}

/// Version 1.1, where `0100` is 64, and the last of two keys wins.
fn options(room: usize) -> serde_saphyr::Options {
    serde_saphyr::options! {
        legacy_octal_numbers: true,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        strict_indentation: false,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: room },
        budget: serde_saphyr::budget! {
            max_events: room,
            max_nodes: room,
            max_aliases: room,
            max_anchors: room,
            max_merge_keys: room,
            max_total_scalar_bytes: room.saturating_mul(BYTES_PER_EVENT),
            max_total_comment_bytes: room,
            max_depth: 128,
            enforce_alias_anchor_ratio: false,
        },
    }
}

fn too_large() -> Finding {
    Finding::new(
        &rule::SYNTAX_ERROR,
        FieldPath::default(),
        "this document is not read, because the aliases in this file expand to too much",
        "nest fewer aliases in anchors, or split the file",
    )
}

fn malformed(source: &str, error: &serde_saphyr::Error) -> Finding {
    let text = error.render_with_formatter(&UserMessageFormatter);
    // The parser counts lines from the start of the document, not of the file.
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let help = if cause.starts_with("tab") {
        "indent with spaces, not tabs"
    } else if source.contains('\u{a0}') {
        "replace each no-break space, as copied from a web page, with a plain one"
    } else if source.contains("\r---") {
        "save the file with LF or CRLF line ends"
    } else if source.contains('\0') {
        "save the file as UTF-8"
    } else {
        "check the indentation, quotes and brackets here and just above"
    };
    let message = format!("this document does not parse: {cause:.MAX_MESSAGE_CHARS$}");
    Finding::new(&rule::SYNTAX_ERROR, FieldPath::default(), message, help)
}
