//! A kubeconfig's clusters, users and contexts as they are written. Empty means unset.

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Exec, Oidc, Secret};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Context {
    pub cluster: String,
    pub user: String,
    pub namespace: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Cluster {
    pub server: Secret,
    pub proxy_url: Secret,
    pub tls_server_name: String,
    pub insecure_skip_tls_verify: bool,
    pub certificate_authority: PathBuf,
    pub certificate_authority_data: Secret,
    pub disable_compression: bool,
    pub extensions: Vec<Value>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct User {
    pub client_certificate: PathBuf,
    pub client_certificate_data: Secret,
    pub client_key: PathBuf,
    pub client_key_data: Secret,
    pub token: Secret,
    #[serde(rename = "tokenFile")]
    pub token_file: PathBuf,
    pub username: String,
    pub password: Secret,
    pub auth_provider: Option<AuthProvider>,
    pub exec: Option<Exec>,
    pub r#as: String,
    pub as_uid: String,
    pub as_groups: Vec<String>,
    pub as_user_extra: BTreeMap<String, Vec<String>>,
    /// The file that defines this user.
    #[serde(skip)]
    pub origin: PathBuf,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct AuthProvider {
    pub name: String,
    pub config: Oidc,
}

impl Cluster {
    pub fn locate(&mut self, kubeconfig: &Path) {
        resolve(&mut self.certificate_authority, kubeconfig);
    }

    /// What `provideClusterInfo` gives a credential plugin, but for the CA.
    pub fn for_plugin(&self) -> Value {
        let config =
            self.extensions.iter().find(|it| it["name"] == "client.authentication.k8s.io/exec");
        let mut info = json!({"config": config.map(|it| &it["extension"])});
        for (name, value) in [
            ("server", json!(self.server.expose())),
            ("proxy-url", json!(self.proxy_url.expose())),
            ("tls-server-name", json!(self.tls_server_name)),
            ("insecure-skip-tls-verify", json!(self.insecure_skip_tls_verify)),
            ("disable-compression", json!(self.disable_compression)),
        ] {
            if value != "" && value != false {
                info[name] = value;
            }
        }
        info
    }
}

impl User {
    pub fn locate(&mut self, kubeconfig: &Path) {
        kubeconfig.clone_into(&mut self.origin);
        for file in [&mut self.client_certificate, &mut self.client_key, &mut self.token_file] {
            resolve(file, kubeconfig);
        }
        // A bare name is looked up on PATH.
        if let Some(exec) = &mut self.exec
            && exec.command.to_string_lossy().contains(path::is_separator)
        {
            resolve(&mut exec.command, kubeconfig);
        }
    }
}

pub fn is_set(file: &Path) -> bool {
    !file.as_os_str().is_empty()
}

fn resolve(file: &mut PathBuf, kubeconfig: &Path) {
    if is_set(file) {
        *file = kubeconfig.parent().unwrap_or(kubeconfig).join(&file);
    }
}
