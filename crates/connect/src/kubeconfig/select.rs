//! From a kubeconfig and flags to one server and one identity.

use std::{collections::BTreeMap, path::Path};

use super::{
    ConfigError, Kubeconfig, Login, Overrides, Pem, Pod, Target,
    entries::{Cluster, User, is_set},
};
use crate::{Address, Secret};

type Result<T> = std::result::Result<T, ConfigError>;

impl Kubeconfig {
    /// What kubectl would call. `pod` is used if nothing else names a server.
    pub fn select(&self, flags: &Overrides, pod: Option<&Pod>) -> Result<Target> {
        let context_name = first([&flags.context, &self.current_context]);
        let context = find("context", &self.contexts, context_name, !context_name.is_empty())?;
        let cluster_name = first([&flags.cluster, &context.cluster]);
        let user_name = first([&flags.user, &context.user]);
        let mut cluster = find("cluster", &self.clusters, cluster_name, !flags.cluster.is_empty())?;
        let mut user = find("user", &self.users, user_name, !flags.user.is_empty())?;

        if cluster.server.is_empty() && flags.server.is_empty() {
            let pod = pod.ok_or_else(|| self.no_server(context_name, cluster_name))?;
            cluster = Cluster {
                server: pod.server.clone().into(),
                certificate_authority: pod.account.join("ca.crt"),
                ..Cluster::default()
            };
            user = User::default();
            if flags.token.is_empty() {
                user.token_file = pod.account.join("token");
            }
        }
        override_cluster(&mut cluster, flags);
        override_user(&mut user, flags);
        let of_pod = pod.map_or("", |pod| &pod.namespace);
        let namespace = first([&flags.namespace, &context.namespace, of_pod, "default"]);
        let target = target(&cluster, user, user_name, namespace)?;
        Ok(Target { context: context_name.to_owned(), ..target })
    }

    /// Here kubectl would try localhost:8080, where no cluster has listened for years.
    fn no_server(&self, context: &str, cluster: &str) -> ConfigError {
        if self.clusters.contains_key(cluster) {
            ConfigError::Invalid(format!("the cluster {cluster:?} has no server"))
        } else if !context.is_empty() {
            ConfigError::Missing("cluster", cluster.to_owned())
        } else if self.contexts.is_empty() {
            ConfigError::Empty
        } else {
            ConfigError::NoContext
        }
    }
}

fn first<const N: usize>(choices: [&str; N]) -> &str {
    choices.into_iter().find(|it| !it.is_empty()).unwrap_or_default()
}

fn find<T: Clone + Default>(
    kind: &'static str,
    entries: &BTreeMap<String, T>,
    name: &str,
    required: bool,
) -> Result<T> {
    let entry = entries.get(name).cloned().or_else(|| (!required).then(T::default));
    entry.ok_or_else(|| ConfigError::Missing(kind, name.to_owned()))
}

fn set<T: Clone + Default + PartialEq>(field: &mut T, flag: &T) {
    if *flag != T::default() {
        field.clone_from(flag);
    }
}

fn override_cluster(cluster: &mut Cluster, flags: &Overrides) {
    if !flags.server.is_empty() {
        cluster.server = flags.server.clone();
        cluster.tls_server_name.clear();
    }
    set(&mut cluster.tls_server_name, &flags.tls_server_name);
    set(&mut cluster.disable_compression, &flags.disable_compression);
    if flags.insecure_skip_tls_verify || is_set(&flags.certificate_authority) {
        cluster.insecure_skip_tls_verify = flags.insecure_skip_tls_verify;
        cluster.certificate_authority.clone_from(&flags.certificate_authority);
        cluster.certificate_authority_data = Secret::default();
    }
}

fn override_user(user: &mut User, flags: &Overrides) {
    if is_set(&flags.client_certificate) {
        user.client_certificate.clone_from(&flags.client_certificate);
        user.client_certificate_data = Secret::default();
    }
    if is_set(&flags.client_key) {
        user.client_key.clone_from(&flags.client_key);
        user.client_key_data = Secret::default();
    }
    set(&mut user.token, &flags.token);
    set(&mut user.username, &flags.username);
    set(&mut user.password, &flags.password);
    set(&mut user.r#as, &flags.r#as);
    set(&mut user.as_uid, &flags.as_uid);
    set(&mut user.as_groups, &flags.as_groups);
}

fn target(cluster: &Cluster, user: User, user_name: &str, namespace: &str) -> Result<Target> {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let server = Address::server(cluster.server.expose())
        .ok_or_else(|| invalid("the server must be a URL such as https://host:6443"))?;
    let proxy = given(cluster.proxy_url.expose()).map(|url| {
        let proxy = Address::proxy(&url).filter(|_| url.contains("://"));
        proxy.ok_or_else(|| invalid("proxy-url must be an http://, https:// or socks5:// URL"))
    });
    let mut target = Target {
        context: String::new(),
        proxy: proxy.transpose()?,
        namespace: namespace.to_owned(),
        compress: !cluster.disable_compression,
        authority: None,
        insecure: false,
        server_name: None,
        certificate: None,
        login: Login::Fixed(server.authorization()),
        server,
        r#as: given(&user.r#as),
        as_uid: given(&user.as_uid),
        as_groups: user.as_groups.clone(),
        as_extra: user.as_user_extra.clone(),
    };
    let has_details =
        target.as_uid.is_some() || !target.as_groups.is_empty() || !target.as_extra.is_empty();
    if has_details && target.r#as.is_none() {
        return Err(invalid("to impersonate a group or a uid, name a user with --as"));
    }
    // Credentials never travel in the clear, so those left over beside `kubectl proxy` are harmless.
    if !target.server.is_https() {
        return Ok(target);
    }

    let (data, file) = (&cluster.certificate_authority_data, &cluster.certificate_authority);
    target.authority = pem("certificate-authority", data, file)?;
    target.insecure = cluster.insecure_skip_tls_verify;
    if target.insecure && target.authority.is_some() {
        return Err(invalid("a certificate-authority rules out insecure-skip-tls-verify"));
    }
    target.server_name = given(&cluster.tls_server_name);
    let (data, file) = (&user.client_certificate_data, &user.client_certificate);
    if let Some(certificate) = pem("client-certificate", data, file)? {
        let key = pem("client-key", &user.client_key_data, &user.client_key)?;
        let key = key.ok_or_else(|| invalid("a client-certificate needs a client-key"))?;
        target.certificate = Some((certificate, key));
    }
    if target.server.credentials().is_none() {
        target.login = login(user, user_name, cluster, target.certificate.is_some())?;
    }
    Ok(target)
}

fn pem(field: &str, data: &Secret, file: &Path) -> Result<Option<Pem>> {
    if !data.is_empty() && is_set(file) {
        return Err(invalid(format!("{field} and {field}-data are both set; remove one")));
    }
    Pem::either(data, file).ok_or_else(|| invalid(format!("{field}-data is not base64")))
}

fn login(user: User, name: &str, cluster: &Cluster, has_certificate: bool) -> Result<Login> {
    let token = (!user.token.is_empty()).then(|| Secret::bearer(user.token.expose()));
    if !user.username.is_empty() {
        if token.is_some() || is_set(&user.token_file) {
            return Err(invalid("a token and a username are both set; remove one"));
        }
        return Ok(Login::Fixed(Some(Secret::basic(&user.username, user.password.expose()))));
    }
    match (user.exec, user.auth_provider) {
        (Some(_), Some(_)) => Err(invalid("exec and auth-provider are both set; remove one")),
        (_, Some(provider)) if provider.name != "oidc" => Err(invalid(format!(
            "kubectl has no auth-provider {:?}; use a credential plugin, such as gke-gcloud-auth-plugin or kubelogin",
            provider.name
        ))),
        _ if is_set(&user.token_file) => Ok(Login::TokenFile(user.token_file, token)),
        _ if token.is_some() => Ok(Login::Fixed(token)),
        (_, Some(provider)) => {
            Ok(Login::Oidc { config: provider.config.into(), file: user.origin, user: name.into() })
        }
        (Some(mut exec), _) if !has_certificate => {
            exec.cluster = cluster.for_plugin();
            Ok(Login::Exec(exec.into()))
        }
        _ => Ok(Login::Fixed(None)),
    }
}

fn invalid(reason: impl Into<String>) -> ConfigError {
    ConfigError::Invalid(reason.into())
}
