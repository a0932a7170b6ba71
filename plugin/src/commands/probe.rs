//! `probe`: what the adapter would extract from a JSON document.

use std::{io::Write, path::PathBuf};

use clap::ArgGroup;
use scaling_adapter::hpa::Extraction;
use scaling_analysis::{
    probe::{self, Answer},
    snapshot::{Name, Selection, Wanted, Whole},
};
use scaling_jsonpath::{Aggregator, Query};
use serde_json::json;

use crate::{
    args::{Kubectl, SourceArgs},
    error::{Error, Exit, Result},
    output::{self, Format},
    source::files,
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
    source: SourceArgs,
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

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Exit> {
    if files::is_stdin(&args.document) && args.source.paths.iter().any(|it| files::is_stdin(it)) {
        return Err(Error::new("only one of -f and --document can read stdin"));
    }
    let extraction = extraction(&args, kubectl)?;
    let document = files::read(&args.document)?;
    let value = extraction.and_then(|Extraction { query, aggregator }| {
        probe::extract(&Extraction { query, aggregator: args.aggregator.or(aggregator) }, &document)
    });
    if let Err(reason) = &value {
        output::error(reason);
    }
    Exit::failed_if(value.is_err()).after(match (args.output, value) {
        (Format::Json, value) => {
            output::json(&json!({"value": value.as_ref().ok(), "error": value.as_ref().err()}))
        }
        (Format::Text, Ok(value)) => output::print(|out| writeln!(out, "{value}")),
        (Format::Text, Err(_)) => Ok(()),
    })
}

fn extraction(args: &Args, kubectl: &Kubectl) -> Result<Answer<Extraction>> {
    let query = match (&args.json_key, &args.json_eval) {
        (Some(key), _) => Query::json_key(key),
        (_, Some(eval)) => Query::json_eval(eval),
        (None, None) => {
            let hpas = Selection::new(Wanted::Nothing, kubectl.subject(args.hpa.as_slice()));
            let snapshot = args.source.open(kubectl)?.read(hpas, &Whole)?;
            return Ok(probe::extraction(&snapshot, args.hpa.as_ref(), args.metric.as_deref())?);
        }
    };
    let query = query.map_err(|error| format!("{error}; {}", error.help()));
    Ok(query.map(|query| Extraction { query, aggregator: None }))
}
