//! kubectl's flags that say where the cluster is and who we are.

use std::path::PathBuf;

use scaling_types::GoDuration;

use crate::cluster::Options;

#[derive(Debug, Clone, clap::Args)]
pub struct ConnectionArgs {
    /// The kubeconfig file
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// The user to impersonate
    #[arg(long = "as", global = true, value_name = "USER")]
    impersonate: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long = "as-group", global = true, value_name = "GROUP")]
    impersonate_groups: Vec<String>,
    /// How long to wait for each request; 0 waits for ever
    #[arg(long, global = true, value_name = "DURATION", default_value = "30s", value_parser = timeout)]
    request_timeout: GoDuration,
}

impl ConnectionArgs {
    pub fn options(&self, namespace: Option<&str>) -> Options {
        Options {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            namespace: namespace.map(str::to_owned),
            impersonate: self.impersonate.clone(),
            impersonate_groups: self.impersonate_groups.clone(),
            timeout: self.request_timeout.delta().to_std().ok().filter(|it| !it.is_zero()),
        }
    }
}

/// kubectl takes a bare number as seconds.
fn timeout(text: &str) -> Result<GoDuration, &'static str> {
    let duration = text.parse().map(GoDuration::from_secs).or_else(|_| text.parse());
    duration.ok().filter(|it| it.nanos() >= 0).ok_or("must be a duration such as 5s or 1m")
}
