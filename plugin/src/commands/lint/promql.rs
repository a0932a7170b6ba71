//! The full PromQL grammar. Its parser can panic and overflow a stack, so it gets a thread of its own.

use std::{
    collections::HashMap,
    panic,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use promql_parser::parser::{self, value::ValueType};
use scaling_rules::{Finding, Object, Rule, promql_queries, rule};

use crate::error::{Error, Result};

const THREAD: &str = "promql";
const MAX_BYTES: usize = 8192;
/// Each of these can add a level to the parser's recursion. Words such as `or` are bounded by the size.
const MAX_OPERATORS: usize = 500;
const STACK_BYTES: usize = 256 << 20;

#[derive(Clone)]
enum Verdict {
    Fine,
    Invalid(String),
    Unreadable(&'static str),
}

pub(super) struct Parser {
    queries: Sender<String>,
    verdicts: Receiver<Verdict>,
    /// Generated HPAs repeat their queries.
    known: HashMap<String, Verdict>,
}

impl Parser {
    pub const RULES: [&Rule; 2] = [&rule::PROMQL_SYNTAX, &rule::PROMQL_RESULT_TYPE];

    pub fn start() -> Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(THREAD) {
                report(panic);
            }
        }));
        let ((queries, incoming), (outgoing, verdicts)) =
            (mpsc::channel::<String>(), mpsc::channel());
        let serve = move || incoming.iter().try_for_each(|query| outgoing.send(verdict(&query)));
        let started =
            thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES).spawn(serve);
        started.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok(Self { queries, verdicts, known: HashMap::new() })
    }

    pub fn check(&mut self, hpa: &Object) -> impl Iterator<Item = Finding> {
        promql_queries(hpa).into_iter().filter_map(|(field, query)| {
            let verdict = self.known.entry(query).or_insert_with_key(|query| {
                self.queries
                    .send(query.clone())
                    .ok()
                    .and_then(|()| self.verdicts.recv().ok())
                    .unwrap_or(Verdict::Fine)
            });
            match verdict {
                Verdict::Fine => None,
                Verdict::Invalid(cause) => Some(Finding::new(
                    &rule::PROMQL_SYNTAX,
                    field,
                    format!(
                        "this is not standard PromQL, so Prometheus would refuse it: {cause:.200}"
                    ),
                    "try the query on the server; if that speaks a dialect, ignore this rule",
                )),
                Verdict::Unreadable(result) => Some(Finding::new(
                    &rule::PROMQL_RESULT_TYPE,
                    field,
                    format!("the query yields {result}, for which the adapter reports 0"),
                    "make it yield one number, as sum(rate(...)) or max(avg_over_time(...)) do",
                )),
            }
        })
    }
}

fn verdict(query: &str) -> Verdict {
    if query.len() > MAX_BYTES
        || query.matches(|c| "([{+-*/%^<>".contains(c)).count() > MAX_OPERATORS
    {
        return Verdict::Fine;
    }
    match panic::catch_unwind(|| parser::parse(query).map(|expression| expression.value_type())) {
        Ok(Ok(ValueType::Matrix)) => Verdict::Unreadable("a range vector"),
        Ok(Ok(ValueType::String)) => Verdict::Unreadable("a string"),
        Ok(Ok(_)) => Verdict::Fine,
        Ok(Err(cause)) => Verdict::Invalid(cause),
        Err(_) => Verdict::Invalid("the parser gave up on it".to_owned()),
    }
}
