//! Finds the cluster in the files and variables that kubectl reads.

use std::{
    env, fs, io,
    path::{self, Path, PathBuf},
};

use scaling_connect::{ConfigError, Kubeconfig, Pod, Target};

use super::{ApiError, Options};

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

pub fn target(options: &Options) -> Result<Target, ApiError> {
    let mut merged = Kubeconfig::default();
    for file in options.kubeconfig.clone().map_or_else(default_files, |file| vec![file]) {
        add(&mut merged, &file)
            .map_err(|cause| ApiError::Setup(format!("cannot read {}: {cause}", file.display())))?;
        (options.log)(format_args!("read the kubeconfig {}", file.display()));
    }
    merged.select(&options.overrides, pod().as_ref()).map_err(|error| {
        ApiError::Setup(match error {
            ConfigError::Empty | ConfigError::NoContext => {
                format!("{error}, or read files with -f")
            }
            _ => error.to_string(),
        })
    })
}

/// A file's text, whichever byte order mark it has.
pub fn read(file: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(file)?).0.into_owned())
}

fn add(merged: &mut Kubeconfig, file: &Path) -> Result<(), tower::BoxError> {
    Ok(merged.add(&read(file)?, &path::absolute(file)?)?)
}

/// Those that exist, of the files in `KUBECONFIG` or else of `~/.kube/config`.
fn default_files() -> Vec<PathBuf> {
    let files: Vec<PathBuf> = match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).collect(),
        None => env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    };
    files.into_iter().filter(|file| file.exists()).collect()
}

fn pod() -> Option<Pod> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let (host, port) = (variable("KUBERNETES_SERVICE_HOST")?, variable("KUBERNETES_SERVICE_PORT")?);
    let account = Path::new(SERVICE_ACCOUNT);
    let namespace = variable("POD_NAMESPACE").or_else(|| read(&account.join("namespace")).ok());
    let pod = Pod::new(&host, &port, account, &namespace.unwrap_or_default());
    account.join("token").is_file().then_some(pod)
}
