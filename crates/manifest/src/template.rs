//! Tells a Helm template from a manifest. Manifests hold `{{` too, as in Prometheus alerts.

use scaling_rules::{FieldPath, Finding, rule};

/// What only Helm's templates start an action with.
const HELM: [&str; 5] = [".Values", ".Release", ".Chart", "$.Values", "include "];
/// What any Go template does.
const CONTROL: [&str; 6] = ["if ", "range ", "with ", "end", "define ", "/*"];

pub(crate) fn finding() -> Finding {
    Finding::new(
        &rule::UNRENDERED_TEMPLATE,
        FieldPath::default(),
        "this is an unrendered template, so its values are not known",
        "render it first: helm template CHART | kubectl scaling lint -f -",
    )
}

/// The first action in a document that parses, because its actions are in quotes.
pub(crate) fn find_in_values(source: &str) -> Option<usize> {
    if !source.contains("{{") {
        return None;
    }
    actions(source).find(|action| action.starts_with(&HELM)).map(|action| action.offset)
}

/// The first action that explains why a document broke at `error_offset`.
pub(crate) fn find_in_broken(source: &str, error_offset: usize) -> Option<usize> {
    let explains = |action: &Action<'_>| {
        action.starts_with(&HELM)
            || (action.is_bare
                && (action.starts_with(&CONTROL) || action.line.contains(&error_offset)))
    };
    actions(source).find(explains).map(|action| action.offset)
}

/// The first `{{` of a line.
struct Action<'a> {
    offset: usize,
    line: std::ops::Range<usize>,
    body: &'a str,
    /// Whether no quote comes before it on its line.
    is_bare: bool,
}

impl Action<'_> {
    fn starts_with(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.body.starts_with(word))
    }
}

fn actions(source: &str) -> impl Iterator<Item = Action<'_>> {
    let mut end = 0;
    source.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let (before, body) = line.split_once("{{").filter(|(before, _)| !before.contains('#'))?;
        let body = body.trim_start_matches(['-', ' ']);
        Some(Action {
            offset: start + before.len(),
            line: start..end + 1,
            body,
            is_bare: !before.contains(['"', '\'']),
        })
    })
}
