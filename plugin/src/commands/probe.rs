//! `probe`: what the adapter would extract from a JSON document.

use std::path::PathBuf;

use clap::ArgGroup;
use scaling_adapter::hpa::{Annotations, Collector, Extraction, Metric};
use scaling_jsonpath::{Aggregator, Query, QueryError};
use scaling_rules::{Object, Severity};
use scaling_types::{Kind, Settings, text::quote};
use serde_json::json;

use crate::{
    args::Kubectl,
    error::{Error, Outcome, Result},
    files::{self, FileArgs},
    output::{self, Format},
    source::{Filter, Name, Source},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling probe --json-key '$.workers[*].busy' --aggregator sum --document stats.json
  kubectl get --raw /api/v1/namespaces/shop/pods/cart-0:9090/proxy/stats |
    kubectl scaling probe cart -n shop --document -
  kubectl scaling probe -f hpa.yaml --metric busy-workers --document stats.json";

/// Show the number that the adapter would extract from a JSON document
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("expression").args(["json_key", "json_eval"]).conflicts_with_all(["hpa", "metric", "paths"])))]
#[command(group(ArgGroup::new("subject").args(["json_key", "json_eval", "hpa", "paths"]).required(true).multiple(true)))]
pub struct Args {
    /// The HPA to take the expression from
    hpa: Option<Name>,
    /// Its metric, if several read JSON
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    #[command(flatten)]
    files: FileArgs,
    /// A path, such as $.queue.length
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    json_key: Option<String>,
    /// An expression, such as ceil($.busy / 4)
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    json_eval: Option<String>,
    /// How several numbers become one: avg, min, max or sum
    #[arg(long, value_name = "NAME")]
    aggregator: Option<Aggregator>,
    /// The JSON that the endpoint returns: a file, or - for stdin
    #[arg(long, value_name = "FILE")]
    document: PathBuf,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// Why the adapter would get no value, which is an answer and not a failure to run.
type Answer<T> = std::result::Result<T, String>;

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    if files::is_stdin(&args.document) && args.files.paths.iter().any(|path| files::is_stdin(path))
    {
        return Err(Error::new("only one of -f and --document can read stdin"));
    }
    let from_flag = |query: std::result::Result<Query, QueryError>| {
        query
            .map(|query| Extraction { query, aggregator: None })
            .map_err(|error| format!("{error}; {}", error.help()))
    };
    let extraction = match (&args.json_key, &args.json_eval) {
        (Some(key), _) => from_flag(Query::json_key(key)),
        (_, Some(eval)) => from_flag(Query::json_eval(eval)),
        _ => from_hpa(&args, kubectl)?,
    };
    let document = files::read(&args.document)?;
    let value = extraction.and_then(|Extraction { query, aggregator }| {
        let document = serde_json::from_str(&document)
            .map_err(|error| format!("the document is not JSON: {error}"))?;
        match query.extract(&document, args.aggregator.or(aggregator)) {
            Ok(value) if value.is_finite() => Ok(value),
            Ok(value) => Err(format!(
                "the result is {value}, which the adapter turns into a meaningless number"
            )),
            Err(error) => Err(error.to_string()),
        }
    });
    if let Err(reason) = &value {
        output::error(reason);
    }
    Outcome::failed_if(value.is_err()).after(match (args.output, value) {
        (Format::Json, value) => {
            output::json(&json!({"value": value.as_ref().ok(), "error": value.as_ref().err()}))
        }
        (Format::Text, Ok(value)) => output::print(|out| writeln!(out, "{value}")),
        (Format::Text, Err(_)) => Ok(()),
    })
}

fn from_hpa(args: &Args, kubectl: &Kubectl) -> Result<Answer<Extraction>> {
    let source = Source::open(&args.files, kubectl)?;
    let filter = Filter { names: args.hpa.as_slice(), selector: kubectl.selector.as_ref() };
    let (mut hpas, mut found) = (0, Vec::new());
    source.each(Kind::HorizontalPodAutoscaler, filter, &mut |item| {
        hpas += 1;
        found.extend(json_metrics(&item.object, args.metric.as_deref()));
    })?;
    if let (0, Some(name)) = (hpas, &args.hpa) {
        return Err(source.not_found("HPA", name));
    }
    if found.len() > 1 {
        let choices: Vec<String> = found.into_iter().take(10).map(|(choice, _)| choice).collect();
        return Err(Error::new(format!(
            "several metrics read JSON; choose one: {}",
            choices.join(", ")
        )));
    }
    found.pop().map(|(_, extraction)| extraction).ok_or_else(|| {
        let named = args.metric.as_deref().map(|name| format!(" named {}", quote(name))).unwrap_or_default();
        Error::new(format!("there is no json-path metric{named}; `kubectl scaling lint` finds annotations that miss theirs"))
    })
}

/// Each metric that reads JSON, with the arguments that choose it.
fn json_metrics(hpa: &Object, name: Option<&str>) -> Vec<(String, Answer<Extraction>)> {
    let annotations = Annotations::parse(&hpa.metadata.annotations);
    let metrics = hpa.hpa().map(|spec| Metric::read_all(spec, &annotations)).unwrap_or_default();
    let reads_json =
        |metric: &Metric<'_>| matches!(metric.collector, Some(Collector::Pod | Collector::Http));
    let reason = std::cell::LazyCell::new(|| {
        let errors =
            hpa.check(&Settings::default()).into_iter().filter(|it| it.severity == Severity::Error);
        errors
            .map(|it| format!("{}: {}; {}", it.field, it.message, it.help))
            .take(3)
            .collect::<Vec<_>>()
            .join("; ")
    });
    let chosen = metrics
        .into_iter()
        .filter(reads_json)
        .filter(|metric| name.is_none_or(|name| name == metric.name()));
    chosen
        .map(|metric| {
            (
                format!("{} --metric {}", hpa.metadata.name, metric.name()),
                metric.extraction.ok_or_else(|| reason.clone()),
            )
        })
        .collect()
}
