//! `doctor`: whether the webhook and the adapter work, and agree.
//!
//! The dry runs are the proof. The other checks explain a failure, or find one that is yet to come.

mod adapter;
mod admission;
mod api;
mod certificates;
mod check;
mod crds;
mod registration;
mod report;
mod workload;

use std::{
    thread,
    time::{Duration, Instant},
};

use chrono::Utc;
use scaling_types::GoDuration;
use serde_json::json;

use self::{
    api::Api,
    check::{Check, Status, after},
};
use crate::{
    args::Kubectl,
    cluster::Cluster,
    error::{Exit, Result},
    output::{self, Format},
    source,
};

const PAUSE: Duration = Duration::from_secs(2);
const EXAMPLES: &str = "Examples:
  kubectl scaling doctor               Check the install, with trial objects in this namespace
  kubectl scaling doctor --wait 2m     Right after installing: wait until it works
  kubectl scaling doctor -n shop       Check that it protects this team's namespace";

/// Check that the webhook and the adapter work, and say how to fix what does not
///
/// Trial objects go through the API server as dry runs, so nothing is stored.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Try again until no check fails, for at most this long, such as 2m
    #[arg(long, value_name = "DURATION", value_parser = patience)]
    wait: Option<Duration>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Exit> {
    let cluster = Cluster::connect(&kubectl.cluster_options())?;
    let (started, mut awaited) = (Instant::now(), None);
    let (checks, failed) = loop {
        let checks = examine(&cluster)?;
        let left = args.wait.unwrap_or_default().saturating_sub(started.elapsed());
        match checks.iter().find(|check| check.status == Status::Failed) {
            Some(check) if !left.is_zero() => {
                if awaited.replace(check.name) != Some(check.name) {
                    output::note(format!("waiting for {}", check.name));
                }
            }
            failure => {
                let failed = failure.is_some();
                break (checks, failed);
            }
        }
        thread::sleep(PAUSE.min(left));
    };
    Exit::failed_if(failed).after(match args.output {
        Format::Text => output::print(|out| report::write(&checks, out)),
        Format::Json => output::json(&json!({"checks": checks})),
    })
}

/// Causes come before their effects, so the first failure is the one to mend.
fn examine(cluster: &Cluster) -> Result<Vec<Check>> {
    // First, because it fails if the cluster does not answer at all.
    let adapter = source::adapter::find(cluster)?;
    let (api, now) = (&Api(cluster), Utc::now());

    let registered = registration::find(api);
    let webhooks = || after("webhooks", &registered);
    let service = || registration::service(webhooks()?);
    let config = || workload::config(api, service().ok()?);
    let window = admission::default_window(api, || config().is_some_and(|it| !it.defaulting));
    let same_window =
        after("defaulting", &window).and_then(|&it| adapter::same_window(&adapter, it));

    Ok(vec![
        Check::new("crds", crds::check(api)),
        Check::of("webhooks", &registered, |all| format!("all {} are registered", all.len())),
        Check::new(
            "cert-manager",
            webhooks().and_then(|it| certificates::cert_manager(api, it, now)),
        ),
        Check::new("replicas", service().and_then(|it| workload::replicas(api, it))),
        Check::new("ca-bundle", webhooks().and_then(|it| certificates::ca_bundle(it, now))),
        Check::new("schedules", admission::bad_schedule(api)),
        Check::new("hpas", admission::bad_hpa(api)),
        Check::of("defaulting", &window, |it| format!("a schedule without a window gets {it}m")),
        Check::new("metrics-api", adapter::api_service(api)),
        Check::new("adapter", adapter::serves_schedules(&adapter)),
        Check::new("same-window", same_window),
    ])
}

fn patience(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse::<GoDuration>().ok().and_then(|it| it.delta().to_std().ok());
    duration.ok_or("must be a duration such as 30s or 2m")
}
