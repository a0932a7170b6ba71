//! Finds the cluster as kubectl does.

use std::{
    env,
    path::{Path, PathBuf},
};

use kube::{
    Client, Config,
    client::{ClientBuilder, ConfigExt},
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};

use tower::buffer::BufferLayer;

use super::ApiError;

type Result<T> = std::result::Result<T, ApiError>;

/// What the user chose over the kubeconfig.
pub struct Options {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub namespace: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    /// How long to wait for each request.
    pub timeout: Option<std::time::Duration>,
}

const NO_CLUSTER: &str =
    "no cluster is configured; set KUBECONFIG or --kubeconfig, or read files with -f";

/// A client, and the server's address for messages.
pub(super) async fn client(options: &Options) -> Result<(Client, String)> {
    let mut config = config(options).await?;
    if let Some(namespace) = options.namespace.clone().filter(|name| !name.is_empty()) {
        config.default_namespace = namespace;
    }
    if options.impersonate.is_some() {
        config.auth_info.impersonate.clone_from(&options.impersonate);
    }
    if !options.impersonate_groups.is_empty() {
        config.auth_info.impersonate_groups = Some(options.impersonate_groups.clone());
    }
    // A dead adapter answers 503, and nobody wants to wait for 15 more of those.
    config.default_retry = false;
    let authority = config.cluster_url.authority().map_or("", |authority| authority.as_str());
    let server = authority.rsplit('@').next().unwrap_or_default().to_owned();
    let client = build(config).map_err(|error| ApiError::new(error, &server))?;
    Ok((client, server))
}

/// Left to itself, kube runs a credential plugin three times, and some take seconds or prompt.
fn build(mut config: Config) -> kube::Result<Client> {
    let token = if config.auth_info.exec.is_some() { config.auth_layer()? } else { None };
    let Some(token) = token else { return Client::try_from(config) };
    config.auth_info.exec = None;
    Ok(ClientBuilder::try_from(config)?
        .with_layer(&BufferLayer::new(16))
        .with_layer(&token)
        .build())
}

async fn config(options: &Options) -> Result<Config> {
    let files = options.kubeconfig.clone().map_or_else(default_files, |file| vec![file]);
    if files.is_empty() {
        return Config::incluster().map_err(|_| ApiError::Setup(NO_CLUSTER.into()));
    }
    let mut merged = Kubeconfig::default();
    for file in &files {
        merged = merged
            .merge(read(file)?)
            .map_err(|error| ApiError::Setup(format!("{}: {error}", file.display())))?;
    }
    let options =
        KubeConfigOptions { context: options.context.clone(), ..KubeConfigOptions::default() };
    Config::from_custom_kubeconfig(merged, &options).await.map_err(|error| {
        ApiError::Setup(match error {
            KubeconfigError::CurrentContextNotSet => "the kubeconfig has no current context; choose one with --context, or read files with -f".to_owned(),
            KubeconfigError::LoadContext(name) => format!("the kubeconfig has no context {name:?}; see `kubectl config get-contexts`"),
            other => format!("cannot use the kubeconfig: {other}"),
        })
    })
}

/// Those that exist, of the files in `KUBECONFIG` or else of `~/.kube/config`.
fn default_files() -> Vec<PathBuf> {
    let files: Vec<PathBuf> = match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).collect(),
        None => env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    };
    files.into_iter().filter(|file| file.exists()).collect()
}

fn read(file: &Path) -> Result<Kubeconfig> {
    Kubeconfig::read_from(file).map_err(|error| {
        let cause = match error {
            KubeconfigError::ReadConfig(error, _) => error.to_string(),
            // A parser's message quotes the file, which is full of secrets.
            _ => "it is not a valid kubeconfig; `kubectl config view` shows why".to_owned(),
        };
        ApiError::Setup(format!("cannot read {}: {cause}", file.display()))
    })
}
